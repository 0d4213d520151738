//! What the host of a shader must know, in the terms of NonSemantic.ClspvReflection.

use rspirv::spirv::NonsemanticClspvreflectionOp;

use super::{FunctionId, Name, Value};

#[derive(Clone, Debug, Default)]
pub struct Interface {
    pub records: Vec<Record>,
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
