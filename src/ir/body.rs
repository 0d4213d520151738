//! The code of one function.

use std::ops::{Index, IndexMut, Range};

use rspirv::spirv;

use super::debug::Location;
use super::{
    AliasScopes, BlockId, Constants, Decoration, Flags, FunctionId, Id, IdVec, InstId, Metadata,
    Op, TypeId, Value, ValueKind, define_id,
};

define_id!(
    /// The position of an instruction in the input's function. Rewrites hand it on to what they
    /// make, which gives every instruction a source location and a text for error messages.
    Origin
);

#[derive(Clone, Copy, Debug)]
pub struct Inst {
    pub op: Op,
    pub ty: TypeId,
    pub origin: Option<Origin>,
    pub flags: Flags,
    first_operand: u32,
    /// `LONG_LIST` if the count does not fit. Then it stands in front of the operands, as a literal.
    operand_count: u16,
}

const LONG_LIST: u16 = u16::MAX;

// Every stage streams through all instructions, so their size shows in its time.
const _: () = assert!(size_of::<Inst>() == 32);

/// Metadata on an instruction that a later stage turns into decorations or loop controls.
#[derive(Clone, Debug)]
pub struct Annotation {
    pub origin: Origin,
    pub kind: AnnotationKind,
    pub node: Metadata,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum AnnotationKind {
    /// `!llvm.loop`, without the node's reference to itself.
    Loop,
    /// `!spirv.Decorations`.
    Decorations,
    /// `!spirv.DecorationCacheControlINTEL`.
    CacheControls,
    /// The text of an `llvm.*.annotation`, if it may state decorations.
    Text,
    /// `"fpbuiltin-max-error"`: a `float` that holds the ulp by which the result may be off at most.
    RequiredAccuracy,
    /// `!fpmath`: the same, for a result that would otherwise be as exact as the device makes it.
    RelaxedAccuracy,
}

impl AnnotationKind {
    pub fn states_decorations(self) -> bool {
        matches!(self, Self::Decorations | Self::CacheControls | Self::Text)
    }
}

/// Instructions are only ever added, so an id stays good. Those in no block are dead.
#[derive(Clone, Debug, Default)]
pub struct Body {
    pub insts: IdVec<InstId, Inst>,
    operands: Vec<Value>,
    /// Each lists its phis first and ends in a terminator. A declaration has none.
    pub blocks: IdVec<BlockId, Vec<InstId>>,
    /// The live blocks, the entry first.
    pub order: Vec<BlockId>,
    /// Empty without debug info.
    pub locations: IdVec<Origin, Option<Location>>,
    /// In order of origin.
    pub annotations: Vec<Annotation>,
    pub decorations: Vec<(InstId, Decoration)>,
    /// Those of an address as one instruction uses it, by the operand's position. `address` makes them `decorations`.
    pub operand_decorations: Vec<((InstId, usize), Vec<Decoration>)>,
    pub alias_scopes: Option<Box<AliasScopes>>,
}

impl Index<InstId> for Body {
    type Output = Inst;

    fn index(&self, id: InstId) -> &Inst {
        &self.insts[id]
    }
}

impl IndexMut<InstId> for Body {
    fn index_mut(&mut self, id: InstId) -> &mut Inst {
        &mut self.insts[id]
    }
}

impl Body {
    /// That of a declaration.
    pub const EMPTY: Self = Self {
        insts: IdVec::EMPTY,
        operands: Vec::new(),
        blocks: IdVec::EMPTY,
        order: Vec::new(),
        locations: IdVec::EMPTY,
        annotations: Vec::new(),
        decorations: Vec::new(),
        operand_decorations: Vec::new(),
        alias_scopes: None,
    };

    /// Makes an instruction that is in no block yet.
    #[inline(always)]
    pub fn add(
        &mut self,
        op: Op,
        ty: TypeId,
        operands: &[Value],
        origin: Option<Origin>,
    ) -> InstId {
        let (first_operand, operand_count) = self.store(operands);
        self.insts.push(Inst {
            op,
            ty,
            origin,
            flags: Flags::empty(),
            first_operand,
            operand_count,
        })
    }

    /// An empty body that can take this many ordinary instructions without moving.
    pub fn with_room(instructions: usize) -> Self {
        let mut body = Self::EMPTY;
        body.insts.reserve_exact(instructions);
        body.operands.reserve_exact(2 * instructions);
        body
    }

    /// Gives up the room that later stages are unlikely to fill.
    pub fn trim_room(&mut self) {
        self.insts.shrink_to(self.insts.len() * 3 / 2);
        self.operands.shrink_to(self.operands.len() * 2);
    }

    /// Makes an empty block, last in the order.
    pub fn add_block(&mut self) -> BlockId {
        let block = self.blocks.push(Vec::new());
        self.order.push(block);
        block
    }

    pub fn parameter(index: usize) -> InstId {
        InstId::from_index(index)
    }

    /// Adds a parameter after the `count` that there are. The instruction that had its id gets a new one.
    pub fn add_parameter(&mut self, count: usize, ty: TypeId) {
        let (parameter, moved) = (
            Self::parameter(count),
            self.add(Op::Parameter, ty, &[], None),
        );
        (self[parameter], self[moved]) = (self[moved], self[parameter]);
        for operand in &mut self.operands {
            if *operand == parameter.into() {
                *operand = moved.into();
            }
        }
        let placed = self.blocks.values_mut().flatten();
        let decorated = self.decorations.iter_mut().map(|(id, _)| id);
        for id in placed.chain(decorated).filter(|id| **id == parameter) {
            *id = moved;
        }
    }

    /// The function that an instruction calls directly.
    #[inline]
    pub fn callee(&self, constants: &Constants, id: InstId) -> Option<FunctionId> {
        match self[id].op {
            Op::Call => constants.function(self.operands(id)[0]),
            _ => None,
        }
    }

    /// The function of each live direct call, in order.
    pub fn callees(&self, constants: &Constants) -> impl Iterator<Item = FunctionId> {
        self.live().filter_map(|id| self.callee(constants, id))
    }

    /// Whether an instruction is an alloca that takes its memory once for each call of the function.
    pub fn is_variable(&self, id: InstId) -> bool {
        let is_fixed = |count: &Value| count.as_constant().is_some();
        matches!(self[id].op, Op::Alloca { .. }) && self.operands(id).iter().all(is_fixed)
    }

    pub fn phis(&self, block: BlockId) -> &[InstId] {
        let insts = &self.blocks[block];
        &insts[..insts.partition_point(|&id| self[id].op == Op::Phi)]
    }

    pub fn terminator(&self, block: BlockId) -> InstId {
        *self.blocks[block]
            .last()
            .expect("a block ends in a terminator")
    }

    #[inline(always)]
    pub fn operands(&self, id: InstId) -> &[Value] {
        &self.operands[self.range(id)]
    }

    #[inline(always)]
    pub fn operands_mut(&mut self, id: InstId) -> &mut [Value] {
        let range = self.range(id);
        &mut self.operands[range]
    }

    pub fn set_operands(&mut self, id: InstId, operands: &[Value]) {
        (self.insts[id].first_operand, self.insts[id].operand_count) = self.store(operands);
    }

    #[inline(always)]
    fn store(&mut self, operands: &[Value]) -> (u32, u16) {
        let count = operands.len().try_into().unwrap_or(LONG_LIST);
        if count == LONG_LIST {
            self.operands.push(Value::literal(operands.len() as u32));
        }
        let first = self.operands.len() as u32;
        // Lists are short, for which a call of `memcpy` is slower.
        operands
            .iter()
            .for_each(|&operand| self.operands.push(operand));
        (first, count)
    }

    #[inline(always)]
    fn range(&self, id: InstId) -> Range<usize> {
        let first = self.insts[id].first_operand as usize;
        match self.insts[id].operand_count {
            LONG_LIST => first..first + self.operands[first - 1].as_literal().unwrap_or(0) as usize,
            count => first..first + usize::from(count),
        }
    }

    /// The operands of every instruction, dead ones included.
    pub fn all_operands(&self) -> &[Value] {
        &self.operands
    }

    pub fn all_operands_mut(&mut self) -> &mut [Value] {
        &mut self.operands
    }

    /// The live instructions, block by block.
    pub fn live(&self) -> impl Iterator<Item = InstId> {
        self.order
            .iter()
            .flat_map(|&block| &self.blocks[block])
            .copied()
    }

    /// The targets of a block's terminator, with repeats.
    pub fn successors(&self, block: BlockId) -> impl DoubleEndedIterator<Item = BlockId> {
        let operands = self.blocks[block]
            .last()
            .map_or(&[][..], |&last| self.operands(last));
        operands.iter().filter_map(|operand| operand.as_block())
    }

    #[inline(always)]
    pub fn type_of(&self, constants: &Constants, value: Value) -> TypeId {
        match value.kind() {
            ValueKind::Inst(id) => self.insts[id].ty,
            ValueKind::Constant(id) => constants.type_of(id),
            ValueKind::Block(_) | ValueKind::Literal(_) => TypeId::VOID,
        }
    }

    /// Those of the input's instruction that `id` comes from.
    pub fn annotations_of(&self, id: InstId) -> impl Iterator<Item = &Annotation> {
        self.annotations_at(self.insts[id].origin).iter()
    }

    /// Whether the input gave an instruction this kind in `!spirv.Decorations`.
    pub fn states(&self, id: InstId, kind: spirv::Decoration, constants: &Constants) -> bool {
        self.annotations_of(id)
            .filter(|annotation| annotation.kind == AnnotationKind::Decorations)
            .flat_map(|annotation| annotation.node.operands())
            .filter_map(|entry| constants.bits(entry.operands().first()?.as_constant()?))
            .any(|number| number == kind as u64)
    }

    pub fn annotations_at(&self, origin: Option<Origin>) -> &[Annotation] {
        let all = &self.annotations;
        let rest = &all[all.partition_point(|each| Some(each.origin) < origin)..];
        &rest[..rest.partition_point(|each| Some(each.origin) == origin)]
    }

    pub fn location(&self, id: InstId) -> Option<Location> {
        *self.locations.get(self.insts[id].origin?)?
    }
}
