//! How far a function reaches through each of its pointer parameters.

use super::{Body, CastOp, Displacement, FunctionId, IdVec, InstId, Module, Op, Value};

/// Worked out for a function when it is first asked for, before or after `address` has been through it.
#[derive(Default)]
pub struct Extents(IdVec<FunctionId, Option<Vec<Option<u64>>>>);

impl Extents {
    /// Whether `function` accesses only the first `bytes` behind a parameter, and hands it on to nothing.
    pub fn stays_within(
        &mut self,
        module: &Module,
        function: FunctionId,
        parameter: usize,
        bytes: u64,
    ) -> bool {
        let extents = self
            .0
            .entry(function)
            .get_or_insert_with(|| extents(module, function));
        matches!(extents.get(parameter), Some(&Some(extent)) if extent <= bytes)
    }
}

fn extents(module: &Module, function: FunctionId) -> Vec<Option<u64>> {
    let function = &module.functions[function];
    if function.is_declaration() {
        return Vec::new();
    }
    let body = &function.body;
    let mut extents = vec![Some(0); function.parameters.len()];
    // The parameter that a value comes from, and its distance from there.
    let mut sources = IdVec::<InstId, Option<(usize, u64)>>::filled(body.insts.len(), None);
    for index in 0..extents.len() {
        sources[Body::parameter(index)] = Some((index, 0));
    }
    let source_of =
        |sources: &IdVec<InstId, Option<(usize, u64)>>, value: Value| sources[value.as_inst()?];
    for id in body.live() {
        if let Some(&base) = body.operands(id).first()
            && let Some((parameter, distance)) = source_of(&sources, base)
            && let Some(bytes) = forward_step(module, body, id)
        {
            sources[id] = Some((parameter, distance.saturating_add(bytes)));
        }
    }
    for id in body.live() {
        for (index, &operand) in body.operands(id).iter().enumerate() {
            let Some((parameter, distance)) = source_of(&sources, operand) else {
                continue;
            };
            let accessed = match (body[id].op, index) {
                (Op::Debug(_), _) => continue,
                (_, 0) if sources[id].is_some() => continue,
                (Op::Load(_), _) => Some(body[id].ty),
                (Op::Store(_), 0) => Some(body.type_of(&module.constants, body.operands(id)[1])),
                _ => None,
            };
            let end = accessed.map(|ty| distance.saturating_add(module.types.size(ty)));
            extents[parameter] = extents[parameter]
                .zip(end)
                .map(|(so_far, end)| so_far.max(end));
        }
    }
    extents
}

/// The bytes by which an instruction moves its first operand, if it gives a pointer at a constant distance ahead.
fn forward_step(module: &Module, body: &Body, id: InstId) -> Option<u64> {
    let types = &module.types;
    types.space(body[id].ty)?;
    match body[id].op {
        Op::Cast(CastOp::Bitcast | CastOp::Space) => Some(0),
        Op::Offset { .. } => match body.displacement(module, id) {
            Displacement::Bytes(bytes) => bytes.try_into().ok(),
            Displacement::Indexed(_) => None,
        },
        Op::Chain => {
            let operands = body.operands(id);
            let number = |index: Value| u64::try_from(module.constants.signed(types, index)?).ok();
            let mut pointee = types.pointee(body.type_of(&module.constants, operands[0]))?;
            let mut bytes = number(operands[1])?.checked_mul(types.size(pointee))?;
            for &index in &operands[2..] {
                let part = types.part(pointee, number(index)?)?;
                bytes = bytes.checked_add(part.offset)?;
                pointee = part.ty;
            }
            Some(bytes)
        }
        _ => None,
    }
}
