//! The specialization constants that the host sets for each launch. Their ids follow the input's own.

use super::modes::required_size;
use crate::ir::{Constant, FunctionId, Module, TypeId, Value};

pub struct Specializations {
    next_id: u32,
    pub workgroup_size_ids: [u32; 3],
    pub workgroup_size: Value,
    pub work_dim_id: Option<u32>,
}

impl Specializations {
    pub fn new(module: &mut Module, kernels: &[FunctionId]) -> Self {
        let first = first_free_id(module);
        let workgroup_size_ids = [first, first + 1, first + 2];
        // Where all kernels require one size, a host need not set it.
        let mut sizes = kernels
            .iter()
            .map(|&id| required_size(&module.functions[id]));
        let size = sizes.next().flatten();
        let default = size.filter(|_| sizes.all(|other| other == size));
        let lanes = std::iter::zip(workgroup_size_ids, default.unwrap_or([1; 3]));
        let lanes = lanes
            .map(|(id, default)| constant(module, id, default))
            .collect();
        let ty = module.types.vector(TypeId::I32, 3);
        Self {
            next_id: first + 3,
            workgroup_size_ids,
            workgroup_size: module.constants.intern(ty, Constant::Composite(lanes)),
            work_dim_id: None,
        }
    }

    pub fn fresh_id(&mut self) -> u32 {
        self.next_id += 1;
        self.next_id - 1
    }

    pub fn work_dim(&mut self, module: &mut Module) -> Value {
        let id = self.work_dim_id.unwrap_or_else(|| self.fresh_id());
        self.work_dim_id = Some(id);
        constant(module, id, 3)
    }
}

/// Our ids follow only the input's ids below this, so that they cannot overflow. They never grow so high.
const NEARBY_IDS: u32 = 1 << 30;

fn first_free_id(module: &Module) -> u32 {
    let constants = &module.constants;
    let ends = constants.ids().filter_map(|id| match constants[id] {
        Constant::Specialization { id, .. } if id < NEARBY_IDS => Some(id + 1),
        _ => None,
    });
    ends.max().unwrap_or(0)
}

fn constant(module: &mut Module, id: u32, default: u32) -> Value {
    let default = default.into();
    let constant = Constant::Specialization { id, default };
    module.constants.intern(TypeId::I32, constant)
}
