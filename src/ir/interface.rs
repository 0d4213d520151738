//! What the host of a shader must know, in the terms of NonSemantic.ClspvReflection.

use rspirv::spirv::NonsemanticClspvreflectionOp;

use super::{FunctionId, Module, Name, Value};

#[derive(Clone, Debug, Default)]
pub struct Interface {
    pub records: Vec<Record>,
    /// Each entry point, and the function that was the kernel and has its parameters.
    pub kernels: Vec<(FunctionId, FunctionId)>,
    /// A vector of three specialization constants, which holds for every kernel.
    pub workgroup_size: Option<Value>,
}

/// One instruction of the reflection.
#[derive(Clone, Debug)]
pub struct Record {
    pub op: NonsemanticClspvreflectionOp,
    pub fields: Vec<Field>,
}

#[derive(Clone, Debug)]
pub enum Field {
    Number(u32),
    Text(Name),
    Kernel(FunctionId),
    /// An earlier record, by its position.
    Record(usize),
}

impl Interface {
    /// Gives the field by which a later record names this one.
    pub fn add(
        &mut self,
        op: NonsemanticClspvreflectionOp,
        fields: impl IntoIterator<Item = Field>,
    ) -> Field {
        let fields = fields.into_iter().collect();
        self.records.push(Record { op, fields });
        Field::Record(self.records.len() - 1)
    }

    pub fn add_numbers(&mut self, op: NonsemanticClspvreflectionOp, numbers: &[u32]) {
        self.add(op, numbers.iter().copied().map(Field::Number));
    }
}

impl Module {
    /// Each entry point, and the function that has the kernel's parameters. They differ only in a shader.
    pub fn kernels(&self) -> Vec<(FunctionId, FunctionId)> {
        if self.types.target().runs_shaders() {
            return self.interface.kernels.clone();
        }
        let ids = self.functions.ids();
        let kernels = ids.filter(|&id| self.functions[id].is_kernel);
        kernels.map(|id| (id, id)).collect()
    }
}
