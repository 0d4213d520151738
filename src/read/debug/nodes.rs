//! A wrapper over LLVM's debug metadata, which may be malformed in any way.
//!
//! The C API has getters for few fields, and those trust that operands are of the right kind. So
//! references are taken from the raw operands, and everything else from the node's printed form.

use std::iter::successors;
use std::marker::PhantomData;
use std::str::FromStr;

use inkwell::llvm_sys::LLVMDbgRecordKind;
use inkwell::llvm_sys::core::*;
pub use inkwell::llvm_sys::debuginfo::LLVMMetadataKind as NodeKind;
use inkwell::llvm_sys::debuginfo::*;
use inkwell::llvm_sys::prelude::*;
use smallvec::SmallVec;

use crate::read::llvm::{Kind, Mod, Val};

/// Calls the C API on handles.
macro_rules! ffi {
    ($call:expr) => {
        // SAFETY: the handles are alive for `'m`, and their kind has been checked where it matters.
        unsafe { $call }
    };
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Node<'m>(LLVMMetadataRef, PhantomData<&'m ()>);

/// The fields of a `DILocation`.
#[derive(Clone, Copy)]
pub struct Position<'m> {
    pub line: u32,
    pub column: u32,
    pub scope: Node<'m>,
    pub inlined_at: Option<Node<'m>>,
}

impl<'m> Node<'m> {
    fn new(raw: LLVMMetadataRef) -> Option<Self> {
        (!raw.is_null()).then_some(Self(raw, PhantomData))
    }

    /// What a metadata operand or attachment stands for.
    pub fn from_value(value: Val<'m>) -> Self {
        Self(ffi!(LLVMValueAsMetadata(value.0)), PhantomData)
    }

    pub fn of_function(function: Val<'m>) -> Option<Self> {
        Self::new(ffi!(LLVMGetSubprogram(function.0)))
    }

    pub fn of_instruction(instruction: Val<'m>) -> Option<Self> {
        Self::new(ffi!(LLVMInstructionGetDebugLoc(instruction.0)))
    }

    pub fn kind(self) -> NodeKind {
        ffi!(LLVMGetMetadataKind(self.0))
    }

    /// None for anything but a `DILocation`.
    pub fn position(self) -> Option<Position<'m>> {
        if !matches!(self.kind(), NodeKind::LLVMDILocationMetadataKind) {
            return None;
        }
        Some(Position {
            line: ffi!(LLVMDILocationGetLine(self.0)),
            column: ffi!(LLVMDILocationGetColumn(self.0)),
            scope: Self::new(ffi!(LLVMDILocationGetScope(self.0)))?,
            inlined_at: Self::new(ffi!(LLVMDILocationGetInlinedAt(self.0))),
        })
    }

    pub fn operands(self, llvm: Mod<'m>) -> Operands<'m> {
        Operands(
            self.value(llvm)
                .and_then(Val::metadata_operands)
                .unwrap_or_default(),
        )
    }

    /// The printed form. LLVM prints a location within the node that has it as an operand, and
    /// would follow a cycle of them for ever, so such a node comes out empty.
    pub fn printed(self, llvm: Mod<'m>, operands: &Operands<'m>) -> Printed {
        let is_location = |node: Node| matches!(node.kind(), NodeKind::LLVMDILocationMetadataKind);
        if operands.nodes().any(is_location) {
            return Printed(String::new());
        }
        Printed(self.value(llvm).map(Val::text).unwrap_or_default())
    }

    fn value(self, llvm: Mod<'m>) -> Option<Val<'m>> {
        Val::new(ffi!(LLVMMetadataAsValue(llvm.context(), self.0)))
    }
}

pub struct Operands<'m>(Vec<Option<Val<'m>>>);

impl<'m> Operands<'m> {
    pub fn node(&self, index: usize) -> Option<Node<'m>> {
        self.0.get(index)?.map(Node::from_value)
    }

    /// Empty where there is no string.
    pub fn text(&self, index: usize) -> &'m [u8] {
        self.0
            .get(index)
            .and_then(|operand| operand.as_ref()?.metadata_text())
            .unwrap_or_default()
    }

    pub fn number(&self, index: usize) -> Option<u64> {
        let value = (*self.0.get(index)?)?;
        (value.kind() == Kind::LLVMConstantIntValueKind).then(|| value.int_bits())
    }

    /// The operands that are not null, from `start` on.
    pub fn nodes_from(&self, start: usize) -> impl Iterator<Item = Node<'m>> {
        self.0
            .iter()
            .skip(start)
            .flatten()
            .copied()
            .map(Node::from_value)
    }

    pub fn nodes(&self) -> impl Iterator<Item = Node<'m>> {
        self.nodes_from(0)
    }

    /// The operands of the tuple at `index`; none if something else is there.
    pub fn tuple(&self, llvm: Mod<'m>, index: usize) -> Self {
        let tuple = self
            .node(index)
            .filter(|node| matches!(node.kind(), NodeKind::LLVMMDTupleMetadataKind));
        tuple.map_or(Self(Vec::new()), |tuple| tuple.operands(llvm))
    }
}

/// A node as LLVM prints it: `<0x1234> = !DIBasicType(name: "int", size: 32)`.
pub struct Printed(String);

impl Printed {
    /// What stands between the outermost parentheses.
    pub fn arguments(&self) -> &str {
        self.0
            .split_once('(')
            .map_or("", |(_, rest)| rest.strip_suffix(')').unwrap_or(rest))
    }

    pub fn fields(&self) -> Fields<'_> {
        // Quotes within strings are escaped, so every other piece is outside one.
        let unquoted = self.arguments().split('"').step_by(2);
        let field = |text| {
            str::split_once(text, ':').map(|(name, value)| (name.trim_start(), value.trim_start()))
        };
        Fields(
            unquoted
                .flat_map(|piece| piece.split(','))
                .filter_map(field)
                .collect(),
        )
    }
}

/// The fields of a node other than strings. LLVM leaves out those that are zero.
pub struct Fields<'a>(SmallVec<[(&'a str, &'a str); 16]>);

impl<'a> Fields<'a> {
    pub fn word(&self, name: &str) -> &'a str {
        self.0
            .iter()
            .find(|(found, _)| *found == name)
            .map_or("", |(_, value)| value)
    }

    pub fn stated<T: FromStr>(&self, name: &str) -> Option<T> {
        self.word(name).parse().ok()
    }

    pub fn number<T: FromStr + Default>(&self, name: &str) -> T {
        self.stated(name).unwrap_or_default()
    }

    pub fn flags(&self) -> impl Iterator<Item = &'a str> {
        [self.word("flags"), self.word("spFlags")]
            .into_iter()
            .flat_map(|flags| flags.split('|'))
            .map(str::trim)
    }

    pub fn has_flag(&self, name: &str) -> bool {
        self.flags().any(|flag| flag == name)
    }
}

/// A `#dbg_value`, `#dbg_declare` or `#dbg_assign`.
#[derive(Clone, Copy)]
pub struct VariableRecord<'m>(LLVMDbgRecordRef, PhantomData<&'m ()>);

/// The start of `llvm::DbgVariableRecord`.
#[repr(C)]
struct RecordLayout {
    /// List links, marker, source location and kind.
    header: [usize; 5],
    operand: LLVMMetadataRef,
    /// Those of an assignment, and the record's form.
    others: [usize; 3],
    variable: LLVMMetadataRef,
}

impl<'m> VariableRecord<'m> {
    /// The records that stand just before an instruction.
    pub fn before(instruction: Val<'m>) -> impl Iterator<Item = Self> {
        let record = |raw: LLVMDbgRecordRef| (!raw.is_null()).then_some(Self(raw, PhantomData));
        successors(
            record(ffi!(LLVMGetFirstDbgRecord(instruction.0))),
            move |at| record(ffi!(LLVMGetNextDbgRecord(at.0))),
        )
        .filter(|record| record.kind() != LLVMDbgRecordKind::LLVMDbgRecordLabel)
    }

    fn kind(self) -> LLVMDbgRecordKind {
        ffi!(LLVMDbgRecordGetKind(self.0))
    }

    pub fn is_declaration(self) -> bool {
        self.kind() == LLVMDbgRecordKind::LLVMDbgRecordDeclare
    }

    pub fn location(self) -> Option<Node<'m>> {
        Node::new(ffi!(LLVMDbgRecordGetDebugLoc(self.0)))
    }

    pub fn variable(self) -> Option<Node<'m>> {
        Node::new(ffi!(LLVMDbgVariableRecordGetVariable(self.0)))
    }

    pub fn expression(self) -> Option<Node<'m>> {
        Node::new(ffi!(LLVMDbgVariableRecordGetExpression(self.0)))
    }

    /// None unless the operand is one value.
    ///
    /// LLVM's getter crashes on a string and on an empty `!DIArgList()`, which is valid IR, and the
    /// C API has no way to ask first. So the operand's kind is read from the record itself.
    pub fn operand(self) -> Option<Val<'m>> {
        // SAFETY: a record is larger than this, and any bits are valid for these fields. `operand`
        // is followed only if `variable` shows that this build of LLVM has the layout.
        let layout = unsafe { &*self.0.cast::<RecordLayout>() };
        if self.variable()?.0 != layout.variable {
            return None;
        }
        match Node::new(layout.operand)?.kind() {
            NodeKind::LLVMLocalAsMetadataMetadataKind
            | NodeKind::LLVMConstantAsMetadataMetadataKind => {
                Val::new(ffi!(LLVMDbgVariableRecordGetValue(self.0, 0)))
            }
            _ => None,
        }
    }
}

/// The function that an instruction is in.
pub fn owner(instruction: Val) -> Option<Val> {
    let block = ffi!(LLVMGetInstructionParent(instruction.0));
    if block.is_null() {
        None
    } else {
        Val::new(ffi!(LLVMGetBasicBlockParent(block)))
    }
}
