//! Finds the row that a declaration fits, and lowers its calls.
//!
//! The signature tells a builtin from a user's overload of the same name, so lowerings need no
//! checks of their own.

use smallvec::SmallVec;

use super::arguments;
use super::call::Call;
use super::demangle::{Base, SourceType};
use super::families::FAMILIES;
use super::pattern::{self, Choices};
use super::row::{Choice, Lowering, Row};
use crate::error::Result;
use crate::ir::{Handle, Op, SignatureId, TypeId, Types, Value};
use crate::operations::signature::{BALLOT, Class, FLOATS, INT, INTEGERS, NUMBERS, OperandType};
use crate::operations::variables::{Variable, VariableType};
use crate::operations::{self, Operation};

/// The result, then the parameters.
type OperandTypes = SmallVec<[OperandType; 4]>;

/// A declaration that fits a row.
pub struct Overload {
    row: &'static Row,
    choices: Choices,
    /// The operation, if the row chooses one.
    op: Option<Op>,
    signature: OperandTypes,
    /// Void if the signature has no generic type.
    generic: TypeId,
}

/// The result or a parameter of a declaration.
#[derive(Clone, Copy)]
struct Declared {
    ty: TypeId,
    /// Results and plain names have none.
    source: Option<SourceType>,
}

fn rows() -> impl Iterator<Item = &'static Row> {
    FAMILIES.iter().flat_map(|&(_, rows)| rows)
}

pub fn has_name(name: &[u8]) -> bool {
    rows().any(|row| pattern::matches(row.name, name, &mut Choices::new()))
}

pub fn find(
    name: &[u8],
    types: &mut Types,
    signature: SignatureId,
    sources: &[SourceType],
) -> Option<Overload> {
    let signature = &types[signature];
    let is_variadic = signature.variadic;
    let mut declared = SmallVec::<[Declared; 8]>::new();
    declared.push(Declared {
        ty: signature.result,
        source: None,
    });
    for (index, &ty) in signature.parameters.iter().enumerate() {
        let source = sources.get(index).copied();
        declared.push(Declared { ty, source });
    }

    let mut choices = Choices::new();
    for row in rows() {
        choices.clear();
        if !pattern::matches(row.name, name, &mut choices) {
            continue;
        }
        let op = match row.lowering {
            Lowering::Operation(choice, _) => Some(choose(choice, &choices, types, &declared)),
            Lowering::Variable(_) | Lowering::Custom(_) => None,
        };
        let operation = op.and_then(operations::find);
        let mut signature = signature_of(row, operation);
        let has_rest = signature.last() == Some(&OperandType::Rest);
        if has_rest {
            signature.pop();
        }
        let counts = signature.len() - row.optional..=signature.len();
        if has_rest != is_variadic || !counts.contains(&declared.len()) {
            continue;
        }
        let class = row
            .class
            .or(operation.and_then(|operation| operation.class));
        if let Some(generic) = fit(types, row, &signature, class.unwrap_or(NUMBERS), &declared) {
            return Some(Overload {
                row,
                choices,
                op,
                signature,
                generic,
            });
        }
    }
    None
}

fn choose(choice: Choice, words: &Choices, types: &Types, declared: &[Declared]) -> Op {
    let first = declared.get(1);
    let is_float = first.is_some_and(|first| FLOATS.contains(types, first.ty));
    let source = first.and_then(|first| first.source);
    let is_signed = source.is_some_and(|source| source.is_signed());
    match choice {
        Choice::Always(op) => op,
        Choice::ByType { float, .. } if is_float => float,
        Choice::ByType {
            signed, unsigned, ..
        }
        | Choice::BySign { signed, unsigned } => {
            if is_signed {
                signed
            } else {
                unsigned
            }
        }
        Choice::ByWord(table) => {
            let entry = table.iter().find(|(word, _)| words.contains(word));
            let &(_, choice) = entry.expect("the table has each word of the pattern");
            choose(choice, words, types, declared)
        }
    }
}

fn signature_of(row: &Row, operation: Option<Operation>) -> OperandTypes {
    let mut signature = match (row.signature, row.lowering) {
        (Some(stated), _) => stated.into(),
        (None, Lowering::Variable(name)) => match Variable::known(name).kind {
            VariableType::PerDimension { .. } => [OperandType::Size, INT][..].into(),
            VariableType::Size | VariableType::Int => [OperandType::Size][..].into(),
            VariableType::Ballot => [BALLOT][..].into(),
        },
        (None, _) => in_opencl_c(&operation.expect("an operation that a name chooses has a row")),
    };
    signature.extend_from_slice(row.extra);
    signature
}

/// An operation's signature as OpenCL C has it.
fn in_opencl_c(operation: &Operation) -> OperandTypes {
    use OperandType::*;
    let is_boolean = operation.class.is_some_and(Class::is_boolean);
    let convert = |&operand| match operand {
        ScopeId | Semantics | ClusterSize | Literal => None,
        Index => Some(INT),
        T if is_boolean => Some(Predicate),
        _ => Some(operand),
    };
    operation.signature.iter().filter_map(convert).collect()
}

/// The generic type, if the declaration has the signature.
fn fit(
    types: &mut Types,
    row: &Row,
    signature: &[OperandType],
    class: Class,
    declared: &[Declared],
) -> Option<TypeId> {
    let mut generic = TypeId::VOID;
    if signature.contains(&OperandType::T) || signature.contains(&OperandType::To(&OperandType::T))
    {
        generic = generic_type(types, signature, declared)?;
        if !class.contains(types, generic) {
            return None;
        }
    }
    for (position, (&expected, &found)) in signature.iter().zip(declared).enumerate() {
        let may_be_scalar = position > 0 && row.splatted.contains(&(position - 1));
        let fits = match expected.exact(types, generic) {
            Some(whole) if may_be_scalar => found.ty == whole || found.ty == types.scalar(whole),
            _ => is_spelling(types, expected, generic, found),
        };
        if !fits {
            return None;
        }
    }
    Some(generic)
}

fn generic_type(
    types: &mut Types,
    signature: &[OperandType],
    declared: &[Declared],
) -> Option<TypeId> {
    let mut pairs = signature.iter().zip(declared);
    pairs.find_map(|(expected, found)| match expected {
        OperandType::T => Some(found.ty),
        OperandType::To(OperandType::T) => found.source?.value_type(types),
        _ => None,
    })
}

/// Whether OpenCL C, as clang compiles it, can have `found` for `expected`.
fn is_spelling(types: &mut Types, expected: OperandType, generic: TypeId, found: Declared) -> bool {
    let Declared { ty, source } = found;
    let is_pointer = types.space(ty).is_some();
    let spelled = source.map(|source| source.base);
    match expected {
        OperandType::Truth if types.lanes(generic).is_some() => {
            OperandType::Mask.fits(types, generic, ty)
        }
        OperandType::Truth => ty == TypeId::I32,
        OperandType::Predicate => ty == TypeId::BOOL || INTEGERS.scalars().contains(types, ty),
        OperandType::Size => arguments::is_size(ty),
        // An enumeration or a `bool` is an integer too.
        OperandType::T | OperandType::AnyOf(_) if spelled == Some(Base::Other) => false,
        OperandType::To(pointee) if is_pointer => {
            source.is_none_or(|source| source.value_type(types) == pointee.exact(types, generic))
        }
        OperandType::AnyImage if is_pointer => {
            matches!(spelled, Some(Base::Handle(Handle::Image(_))))
        }
        OperandType::Object(handle) if is_pointer => {
            spelled.is_none_or(|base| base == Base::Handle(handle))
        }
        _ => expected.fits(types, generic, ty),
    }
}

impl Overload {
    pub fn lower<'a>(&'a self, call: &mut Call<'a, '_>) -> Result<Value> {
        call.choices = &self.choices;
        if let Some(result) = self.signature[0].exact(call.types_mut(), self.generic) {
            call.result = result;
        }
        let parameters = self.signature[1..].iter().take(call.arguments.len());
        for (index, &expected) in parameters.enumerate() {
            call.arguments[index] = if self.row.splatted.contains(&index) {
                call.builder.splat(call.arguments[index], self.generic)
            } else {
                arguments::prepare(call, index, expected, self.generic)
            };
        }
        match self.row.lowering {
            Lowering::Operation(_, adapter) => adapter(call, self.op.expect("`find` chose one")),
            Lowering::Custom(lower) => lower(call),
            Lowering::Variable(name) => match call.arguments.first() {
                Some(&dimension) => {
                    Variable::known(name).load_lane(call.builder, call.requirements, dimension)
                }
                None => Variable::known(name).load(call.builder, call.requirements),
            },
        }
    }
}
