//! Builtins on OpenCL's vectors of 8 and 16 lanes, for a target whose vectors are shorter.
//!
//! Each becomes the same builtin on pieces of the target's length, with the same decorations. What is left of
//! the wide vectors is only taken apart and put together, and `lower` does that as for any illegal type.

use hashbrown::HashMap;
use rspirv::spirv::{BuiltIn, Op as Spv, OpenclStd100Op as Cl};

use crate::error::Result;
use crate::ir::{
    BinaryOp, Builder, Decoration, FunctionId, Id, InstId, Module, Op, Operands, Rewrite, TypeId,
    Value,
};
use crate::operations::atomics::without_view;
use crate::operations::variables::Variable;
use crate::operations::{self, Request, shuffles};
use crate::spirv::requirements::Requirements;

pub fn split(
    module: &mut Module,
    requirements: &mut Requirements,
    function: FunctionId,
) -> Result<()> {
    let first_new = module.functions[function].body.insts.len();
    let mut decorations = HashMap::<InstId, Vec<Decoration>>::new();
    for (id, decoration) in &module.functions[function].body.decorations {
        decorations.entry(*id).or_default().push(decoration.clone());
    }
    module.rewrite(function, |builder, id| {
        let Some(lanes) = lanes_to_split(builder, id) else {
            return Ok(Rewrite::Keep);
        };
        let inst = builder.body[id];
        let mut splitter = Splitter {
            request: Request {
                op: inst.op,
                result: inst.ty,
                operands: builder.operands(id),
                flags: inst.flags,
            },
            decorations: decorations.remove(&id).unwrap_or_default(),
            lanes,
            piece_lanes: builder.module.types.target().max_lanes,
            builder,
            requirements,
        };
        splitter.rewrite()
    })?;
    let stays = |id: InstId| id.index() >= first_new || decorations.contains_key(&id);
    let body = &mut module.functions[function].body;
    body.decorations.retain(|&(id, _)| stays(id));
    Ok(())
}

/// The length of the wide vectors of a builtin that the table of operations describes.
fn lanes_to_split(builder: &Builder, id: InstId) -> Option<u32> {
    let op = builder.body[id].op;
    if !matches!(op, Op::Core(_) | Op::OpenCl(_)) || op == Op::OpenCl(Cl::printf) {
        return None;
    }
    let types = &builder.module.types;
    let operands = builder.body.operands(id).iter();
    let operand_types = operands.map(|&operand| builder.type_of(operand));
    let mut all_types = operand_types.chain([builder.body[id].ty]);
    let wide = all_types.find(|&ty| types.is_wide_vector(ty))?;
    operations::find(op)?;
    types.lanes(wide)
}

struct Splitter<'a, 'module> {
    builder: &'a mut Builder<'module>,
    requirements: &'a mut Requirements,
    request: Request,
    decorations: Vec<Decoration>,
    lanes: u32,
    piece_lanes: u32,
}

impl Splitter<'_, '_> {
    fn rewrite(&mut self) -> Result<Rewrite> {
        let Request { op, result, .. } = self.request;
        let operands = &self.request.operands;
        Ok(Rewrite::Replace(match op {
            Op::OpenCl(Cl::shuffle | Cl::shuffle2) => {
                shuffles::by_lanes(self.builder, &self.request)
            }
            Op::Core(Spv::VectorExtractDynamic) => {
                self.builder.push(Op::ExtractElement, result, operands)
            }
            Op::Core(Spv::VectorInsertDynamic) => {
                self.builder.push(Op::InsertElement, result, operands)
            }
            Op::Core(Spv::Any) => self.reduce(BinaryOp::Or)?,
            Op::Core(Spv::All | Spv::GroupNonUniformAllEqual) => self.reduce(BinaryOp::And)?,
            Op::Core(Spv::Dot) => self.reduce(BinaryOp::FAdd)?,
            _ if result == TypeId::VOID => {
                self.pieces()?;
                return Ok(Rewrite::Remove);
            }
            _ if self.builder.module.types.is_wide_vector(result) => self.concatenate()?,
            _ => return Ok(Rewrite::Keep),
        }))
    }

    fn reduce(&mut self, op: BinaryOp) -> Result<Value> {
        let pieces = self.pieces()?;
        let mut total = pieces[0];
        for &piece in &pieces[1..] {
            total = self.builder.binary(op, total, piece);
        }
        Ok(total)
    }

    fn concatenate(&mut self) -> Result<Value> {
        let mut lanes = Operands::new();
        for piece in self.pieces()? {
            lanes.extend(self.builder.lanes_of(piece));
        }
        Ok(self.builder.construct(self.request.result, &lanes))
    }

    /// Writes the builtin for each piece, and gives the results.
    fn pieces(&mut self) -> Result<Operands> {
        let Request { op, flags, .. } = self.request;
        let result = self.piece_type(self.request.result);
        let mut pieces = Operands::new();
        for index in 0..self.lanes / self.piece_lanes {
            let mut operands = self.request.operands.clone();
            for operand in &mut operands {
                *operand = self.piece_of(*operand, index);
            }
            self.move_to_piece(&mut operands, index)?;
            let piece = self.builder.push_flagged(op, result, &operands, flags);
            let id = piece.as_inst().expect("it has just been made");
            let decorations = self.decorations.iter().map(|each| (id, each.clone()));
            self.builder.body.decorations.extend(decorations);
            pieces.push(piece);
        }
        Ok(pieces)
    }

    fn piece_type(&mut self, ty: TypeId) -> TypeId {
        let types = &mut self.builder.module.types;
        if types.is_wide_vector(ty) {
            types.vector(types.scalar(ty), self.piece_lanes)
        } else {
            ty
        }
    }

    /// A piece of a wide vector, or the address of one, as for the second result of `sincos`. Any other operand stays.
    fn piece_of(&mut self, operand: Value, index: u32) -> Value {
        let op = operand.as_inst().map(|id| self.builder.body[id].op);
        if let Some(Op::View { pointee }) = op
            && self.builder.module.types.is_wide_vector(pointee)
        {
            let piece = self.piece_type(pointee);
            let bytes = u64::from(index) * self.builder.module.types.size(piece);
            let pointer = self
                .builder
                .offset(without_view(self.builder, operand), bytes);
            return self.builder.view(pointer, piece);
        }
        let ty = self.builder.type_of(operand);
        if !self.builder.module.types.is_wide_vector(ty) {
            return operand;
        }
        let first = index * self.piece_lanes;
        let lanes: Operands = (first..first + self.piece_lanes)
            .map(|lane| self.builder.extract(operand, lane))
            .collect();
        let piece = self.piece_type(ty);
        self.builder.construct(piece, &lanes)
    }

    /// Adapts the builtins that find their vector in an array of scalars.
    fn move_to_piece(&mut self, operands: &mut [Value], index: u32) -> Result<()> {
        match self.request.op {
            Op::OpenCl(Cl::vloadn | Cl::vload_halfn | Cl::vloada_halfn) => {
                operands[0] = self.offset_in_pieces(operands[0], index);
                operands[2] = Value::literal(self.piece_lanes);
            }
            Op::OpenCl(
                Cl::vstoren
                | Cl::vstore_halfn
                | Cl::vstore_halfn_r
                | Cl::vstorea_halfn
                | Cl::vstorea_halfn_r,
            ) => operands[1] = self.offset_in_pieces(operands[1], index),
            Op::Core(Spv::SubgroupBlockReadINTEL | Spv::SubgroupBlockWriteINTEL) if index > 0 => {
                operands[0] = self.block_of_piece(operands[0], index)?;
            }
            _ => {}
        }
        Ok(())
    }

    /// `vload16(n, p)` is `vload4(4 * n, p)` to `vload4(4 * n + 3, p)`.
    fn offset_in_pieces(&mut self, offset: Value, index: u32) -> Value {
        let count = i64::from(self.lanes / self.piece_lanes);
        if let Some(offset) = self.builder.module.constants.bits(offset) {
            let offset = (offset as i64).wrapping_mul(count) + i64::from(index);
            let ty = self.builder.module.types.size_type();
            return self.builder.number(ty, offset);
        }
        let first = self.builder.binary_with(BinaryOp::Mul, offset, count);
        self.builder.binary_with(BinaryOp::Add, first, index.into())
    }

    /// A block has each lane for the whole sub-group before the next.
    fn block_of_piece(&mut self, block: Value, index: u32) -> Result<Value> {
        let vector = match self.request.operands.get(1) {
            Some(&written) => self.builder.type_of(written),
            None => self.request.result,
        };
        let piece = self.piece_type(vector);
        let stride = u64::from(index) * self.builder.module.types.size(piece);
        let work_items = Variable::known(BuiltIn::SubgroupMaxSize);
        let work_items = work_items.load(self.builder, self.requirements)?;
        let block = without_view(self.builder, block);
        Ok(self.builder.advance(block, work_items, stride))
    }
}
