//! Describes the types that a translation declares, for `llvm2spv types`.

mod dot;
mod spelling;
mod text;

use std::fmt;

use hashbrown::HashMap;

use crate::error::Place;
use crate::infer::Evidence;
use crate::ir::{Packing, Subject, Type, TypeId};
use crate::pipeline::Translation;
use spelling::Spelling;

/// The types that a module gets. It displays as C-like text, whose form may change between releases.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct TypeReport {
    text: String,
    dot: String,
}

impl TypeReport {
    /// `places` are those of the casts, in their order.
    pub(crate) fn new(translation: &Translation, places: &[Place]) -> Self {
        let spelling = Spelling::new(
            &translation.module.types,
            &translation.emitted.declared_types,
        );
        let records = records(translation, &spelling);
        Self {
            text: text::write(&records, &translation.casts, places, &spelling),
            dot: dot::write(&records),
        }
    }

    /// The graph of kernels and structs, in Graphviz's language. Edges that close a cycle are red.
    pub fn dot(&self) -> &str {
        &self.dot
    }
}

impl fmt::Display for TypeReport {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.text)
    }
}

/// A struct or a kernel.
struct Record {
    kind: Kind,
    name: String,
    fields: Vec<Field>,
}

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Struct(Packing),
    Incomplete,
    Kernel,
}

/// A member or a parameter.
struct Field {
    declaration: String,
    /// Why its pointer has its pointee, if it holds one.
    evidence: Option<&'static str>,
    /// The position of the record that it holds or points to.
    target: Option<usize>,
    is_pointer: bool,
    /// It names a pointer before that is declared.
    is_forward: bool,
}

/// The structs in the order of their declarations, then the kernels.
fn records(translation: &Translation, spelling: &Spelling) -> Vec<Record> {
    let Translation {
        module,
        reasons,
        emitted,
        ..
    } = translation;
    let reasons: HashMap<Subject, Evidence> = reasons.iter().copied().collect();
    let types = &module.types;
    let order: HashMap<TypeId, usize> = emitted.declared_types.iter().copied().zip(0..).collect();
    let structs = || {
        emitted
            .declared_types
            .iter()
            .filter_map(|&ty| Some((ty, types.as_struct(ty)?)))
    };
    let positions: HashMap<TypeId, usize> = structs().map(|(ty, _)| ty).zip(0..).collect();
    let field = |subject: Subject, ty: TypeId, name: &str| {
        let (mut inner, mut is_pointer, mut is_forward) = (ty, false, false);
        while let Type::Pointer {
            pointee: Some(next),
            ..
        }
        | Type::Array { element: next, .. } = types[inner]
        {
            is_pointer |= types.space(inner).is_some();
            inner = next;
        }
        if let Subject::Member(owner, _) = subject {
            is_forward =
                is_pointer && positions.contains_key(&inner) && order[&inner] >= order[&owner];
        }
        let evidence = is_pointer.then(|| {
            reasons
                .get(&subject)
                .map_or("no evidence", |&evidence| wording(evidence))
        });
        let declaration = spelling.declaration(ty, name);
        Field {
            declaration,
            evidence,
            target: positions.get(&inner).copied(),
            is_pointer,
            is_forward,
        }
    };

    let mut records = Vec::new();
    for (ty, definition) in structs() {
        let kind = if definition.incomplete {
            Kind::Incomplete
        } else {
            Kind::Struct(definition.packing)
        };
        let members = definition.members.iter();
        let fields = members.map(|member| {
            field(
                Subject::Member(ty, member.offset),
                member.ty,
                &format!("at{}", member.offset),
            )
        });
        records.push(Record {
            kind,
            name: spelling.declaration(ty, ""),
            fields: fields.collect(),
        });
    }
    for (entry, id) in module.kernels() {
        let (entry, kernel) = (&module.functions[entry], &module.functions[id]);
        let parameters = (0..)
            .zip(&kernel.parameters)
            .zip(&types[kernel.signature].parameters);
        let fields = parameters.map(|((index, parameter), &ty)| {
            let name = if parameter.name.is_empty() {
                format!("arg{index}")
            } else {
                spelling::printable(&parameter.name)
            };
            field(Subject::Parameter(id, index), ty, &name)
        });
        let name = format!("kernel void {}", spelling::printable(&entry.name));
        records.push(Record {
            kind: Kind::Kernel,
            name,
            fields: fields.collect(),
        });
    }
    records
}

fn wording(evidence: Evidence) -> &'static str {
    match evidence {
        Evidence::Storage => "from a variable's type",
        Evidence::Declared => "declared",
        Evidence::DebugInfo => "from debug info",
        Evidence::KernelSignature => "from kernel_arg_base_type",
        Evidence::Indexing => "from a getelementptr",
        Evidence::Tbaa => "from TBAA",
        Evidence::Builtin => "from a builtin",
        Evidence::Access => "from a load or store",
        Evidence::Shape => "from the accesses of a linked structure",
        Evidence::Weakened => "bytes, since SPIR-V cannot spell its pointee",
    }
}
