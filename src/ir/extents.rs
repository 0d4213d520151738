//! How far a function reaches through each of its pointer parameters.

use smallvec::SmallVec;

use super::{
    Body, CastOp, Displacement, Function, FunctionId, IdVec, InstId, Module, Op, TypeId, Value,
};

/// For each function, the bytes behind each parameter that it may access. None if there is no bound.
#[derive(Default)]
pub struct Extents(IdVec<FunctionId, ByParameter>);

type ByParameter = SmallVec<[Option<u32>; 4]>;

/// The parameter that a value comes from, and its distance from there.
type Sources = IdVec<InstId, Option<(u32, u32)>>;

impl Extents {
    /// The module may be as `address` finds it, or as it leaves it.
    pub fn of(module: &Module) -> Self {
        let mut sources = Sources::default();
        let functions = module.functions.values();
        let of_function = |function| Walk::new(module, function, &mut sources).extents();
        Self(functions.map(of_function).collect())
    }

    /// Whether `function` accesses only the first `bytes` behind a parameter, and hands it on to nothing.
    pub fn stays_within(&self, function: FunctionId, parameter: usize, bytes: u64) -> bool {
        matches!(self.0[function].get(parameter), Some(&Some(extent)) if u64::from(extent) <= bytes)
    }
}

struct Walk<'a> {
    module: &'a Module,
    body: &'a Body,
    sources: &'a mut Sources,
    extents: ByParameter,
    /// How many parameters still have a bound.
    bounded: usize,
}

impl<'a> Walk<'a> {
    fn new(module: &'a Module, function: &'a Function, sources: &'a mut Sources) -> Self {
        let parameters = module.types[function.signature].parameters.iter();
        // Kernels are large and seldom called, so they are not worth the walk.
        let is_walked = !function.is_declaration() && !function.is_kernel;
        let may_be_bounded = |&ty: &TypeId| is_walked && module.types.space(ty).is_some();
        let extents: ByParameter = parameters
            .map(|ty| may_be_bounded(ty).then_some(0))
            .collect();
        sources.reset(0, None);
        for index in (0..extents.len()).filter(|&index| extents[index].is_some()) {
            *sources.entry(Body::parameter(index)) = Some((index as u32, 0));
        }
        Self {
            module,
            body: &function.body,
            sources,
            bounded: extents.iter().flatten().count(),
            extents,
        }
    }

    fn extents(mut self) -> ByParameter {
        let body = self.body;
        // Only a phi may use a value that comes later.
        let mut phis = Vec::new();
        for id in body.live() {
            if self.bounded == 0 {
                return self.extents;
            }
            match body[id].op {
                Op::Phi => phis.push(id),
                // These take no pointers, and are most of the code.
                Op::Binary(_) => {}
                _ => self.note_uses(id),
            }
        }
        for phi in phis {
            self.note_uses(phi);
        }
        self.extents
    }

    #[inline]
    fn note_uses(&mut self, user: InstId) {
        for (index, operand) in self.body.operands(user).iter().enumerate() {
            if let Some(&Some(source)) = operand.as_inst().and_then(|id| self.sources.get(id)) {
                self.note_use(user, index, source);
            }
        }
    }

    fn note_use(&mut self, user: InstId, index: usize, (parameter, distance): (u32, u32)) {
        let (module, body) = (self.module, self.body);
        let beyond = |bytes: u64| distance.checked_add(bytes.try_into().ok()?);
        if index == 0
            && let Some(distance) = forward_step(module, body, user).and_then(beyond)
        {
            *self.sources.entry(user) = Some((parameter, distance));
            return;
        }
        let accessed = match (body[user].op, index) {
            (Op::Debug(_), _) => return,
            (Op::Load(_), _) => Some(body[user].ty),
            (Op::Store(_), 0) => Some(body.type_of(&module.constants, body.operands(user)[1])),
            _ => None,
        };
        let end = accessed.and_then(|ty| beyond(module.types.size(ty)));
        let extent = &mut self.extents[parameter as usize];
        if let Some(so_far) = *extent {
            *extent = end.map(|end| end.max(so_far));
            self.bounded -= usize::from(end.is_none());
        }
    }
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
