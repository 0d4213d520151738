//! Whether the two sides of a binding agree, or differ only in ways that a cast makes up for.

use std::cell::OnceCell;

use hashbrown::HashMap;
use rspirv::spirv::{
    AddressingModel, Decoration, FunctionParameterAttribute, LinkageType, Op, StorageClass,
};

use super::layout::Layouts;
use super::{Binding, Origins};
use crate::error::{Error, Result};
use crate::spirv::module::{
    Code, Compare, Decorations, Function, Id, Inst, Module, Replacements, quoted,
};

/// What differs, in words.
type Verdict = Result<(), String>;

pub fn check(module: &Module, origins: &Origins, bindings: &[Binding]) -> Result<()> {
    let checker = Checker {
        module,
        code: &module.code,
        decorations: Decorations::of(module),
        functions: module
            .functions
            .iter()
            .map(|function| (function.id, function))
            .collect(),
        shapes: OnceCell::new(),
        layouts: OnceCell::new(),
    };
    for &Binding { name, from, to } in bindings {
        let rule = if origins.input(from).is_ours || origins.input(to).is_ours {
            Matching::BySize
        } else {
            Matching::ByShape
        };
        let verdict = match (checker.functions.get(&from), checker.functions.get(&to)) {
            (Some(from), Some(to)) => checker.functions(from, to, rule),
            (None, None) => checker.variables(from, to, rule),
            _ => Err("it is a function in one and a variable in the other".to_owned()),
        };
        if let Err(fault) = verdict {
            let error = Error::invalid(format!(
                "the modules disagree on the type of {}: {fault}",
                quoted(name)
            ));
            return Err(origins.blame(error, &[from, to]));
        }
    }
    Ok(())
}

/// The result type of a function, and then the types of its parameters.
pub fn signature(code: &Code, function: Id) -> Option<&[Id]> {
    let type_id = code.defined_as(function, Op::Function)?[4];
    Some(&code.defined_as(type_id, Op::TypeFunction)?[2..])
}

/// When two aggregates count as the same.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Matching {
    /// If they differ only in pointees.
    ByShape,
    /// Also if their sizes are equal, because one side is a translation of ours. LLVM IR gives a union or
    /// a padded struct the type of its initializer, so the same C type need not look the same twice.
    BySize,
}

struct Checker<'m> {
    module: &'m Module,
    code: &'m Code,
    decorations: Decorations,
    functions: HashMap<Id, &'m Function>,
    /// Types that differ only in pointees map to the same id.
    shapes: OnceCell<Replacements>,
    layouts: OnceCell<Layouts>,
}

impl Checker<'_> {
    fn functions(&self, from: &Function, to: &Function, rule: Matching) -> Verdict {
        let (Some(expected), Some(actual)) =
            (signature(self.code, from.id), signature(self.code, to.id))
        else {
            return Err("one has no function type".to_owned());
        };
        if expected.len() != actual.len() {
            return Err(format!(
                "it has {} parameters in one and {} in the other",
                expected.len() - 1,
                actual.len() - 1
            ));
        }
        for (position, (&left, &right)) in expected.iter().zip(actual).enumerate() {
            self.values(left, right, rule)
                .map_err(|fault| match position {
                    0 => format!("the result {fault}"),
                    _ => format!("parameter {position} {fault}"),
                })?;
        }
        for (position, (left, right)) in (1..).zip(from.parameters().zip(to.parameters())) {
            let (left, right) = (&self.code[left], &self.code[right]);
            if left[1] != right[1]
                && let (Some(left), Some(right)) =
                    (self.copied_bytes(left), self.copied_bytes(right))
                && left != right
            {
                return Err(format!(
                    "parameter {position} is passed by value as {left} and as {right} bytes"
                ));
            }
        }
        Ok(())
    }

    /// The size of the copy that a `ByVal` or `Sret` parameter stands for.
    fn copied_bytes(&self, parameter: &[u32]) -> Option<u64> {
        let copies = [
            FunctionParameterAttribute::ByVal as u32,
            FunctionParameterAttribute::Sret as u32,
        ];
        let is_copy = |&inst: &Inst| {
            self.code.decorates(inst, Decoration::FuncParamAttr)
                && copies.contains(&self.code[inst][3])
        };
        if !self.decorations.on(parameter[2]).iter().any(is_copy) {
            return None;
        }
        self.size(self.code.pointee(parameter[1])?)
    }

    fn values(&self, left: Id, right: Id, rule: Matching) -> Verdict {
        if left == right {
            return Ok(());
        }
        if self.same_shape(left, right) || (rule == Matching::BySize && self.same_size(left, right))
        {
            self.castable(left)
        } else {
            Err(self.difference(left, right))
        }
    }

    fn variables(&self, from: Id, to: Id, rule: Matching) -> Verdict {
        let pointers = [from, to].map(|variable| self.code[self.code.definition(variable)][1]);
        let verdict = match pointers.map(|pointer| self.code.pointee(pointer)) {
            [Some(left), Some(right)] if left != right && !self.same_shape(left, right) => {
                let fits = self.same_size(left, right)
                    || (self.is_import(from) && self.lacks_length(left, right))
                    || (self.is_import(to) && self.lacks_length(right, left));
                if rule == Matching::BySize && fits {
                    Ok(())
                } else {
                    Err(self.difference(left, right))
                }
            }
            _ => Ok(()),
        };
        verdict
            .and(self.values(pointers[0], pointers[1], Matching::ByShape))
            .map_err(|fault| format!("the variable {fault}"))
    }

    fn is_import(&self, id: Id) -> bool {
        let linkage = self
            .decorations
            .find(self.code, id, Decoration::LinkageAttributes);
        linkage.and_then(<[u32]>::last) == Some(&(LinkageType::Import as u32))
    }

    /// Whether `declared` may be what is left of `whole` without the length of an array, or without its definition.
    fn lacks_length(&self, declared: Id, whole: Id) -> bool {
        let has_tail = |id| match self.code.defined_as(id, Op::TypeStruct) {
            Some(&[_, _, .., last]) => self.is_aggregate(last),
            _ => false,
        };
        match (self.code.definition(declared).op, self.size(declared)) {
            (Op::TypeOpaque, _) | (_, Some(0 | 1)) => self.is_aggregate(whole),
            (Op::TypeStruct, size @ Some(_)) => has_tail(whole) && size < self.size(whole),
            _ => false,
        }
    }

    fn same_shape(&self, left: Id, right: Id) -> bool {
        let shapes = self.shapes.get_or_init(|| {
            let compare = |inst: Inst| {
                if inst.is_type() {
                    Compare::WithoutPointee
                } else {
                    Compare::Identity
                }
            };
            self.module.equal_definitions(&self.decorations, compare)
        });
        shapes.get(left) == shapes.get(right)
    }

    fn is_aggregate(&self, type_id: Id) -> bool {
        matches!(
            self.code.definition(type_id).op,
            Op::TypeStruct | Op::TypeArray
        )
    }

    fn same_size(&self, left: Id, right: Id) -> bool {
        if !self.is_aggregate(left) || !self.is_aggregate(right) {
            return false;
        }
        let size = self.size(left);
        size.is_some() && size == self.size(right)
    }

    fn addressing(&self) -> Option<AddressingModel> {
        AddressingModel::from_u32(self.code[self.module.memory_model[0]][1])
    }

    fn size(&self, type_id: Id) -> Option<u64> {
        let pointer_bytes = if self.addressing() == Some(AddressingModel::Physical32) {
            4
        } else {
            8
        };
        self.layouts
            .get_or_init(|| Layouts::of(self.module, &self.decorations, pointer_bytes))
            .size(self.code, type_id)
    }

    fn castable(&self, type_id: Id) -> Verdict {
        if matches!(
            self.addressing(),
            Some(AddressingModel::Physical32 | AddressingModel::Physical64)
        ) || self.code.storage_class(type_id) == Some(StorageClass::PhysicalStorageBuffer)
        {
            return Ok(());
        }
        Err("differs in a pointee type, and logical addressing allows no cast".to_owned())
    }

    fn difference(&self, left: Id, right: Id) -> String {
        match [left, right].map(|id| self.describe(id)) {
            [left, right] if left == right => format!("is {left} in both, but not the same one"),
            [left, right] => format!("is {left} in one and {right} in the other"),
        }
    }

    fn describe(&self, type_id: Id) -> String {
        let inst = self.code.definition(type_id);
        let size = self.size(type_id).map(|size| format!(" of {size} bytes"));
        match (inst.op, self.code.storage_class(type_id)) {
            (_, Some(storage_class)) => format!("a pointer to {storage_class:?} storage"),
            (Op::TypeInt, _) => format!("an integer of {} bits", self.code[inst][2]),
            (Op::TypeFloat, _) => format!("a float of {} bits", self.code[inst][2]),
            (op, _) => format!("an Op{op:?}{}", size.unwrap_or_default()),
        }
    }
}
