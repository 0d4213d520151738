//! One row of the tables of OpenCL C's builtins: a name, and the operation that it chooses.

use rspirv::spirv::{BuiltIn, Op as Spv, OpenclStd100Op as Std};

use super::call::Call;
use crate::error::Result;
use crate::ir::{Op, Value};
use crate::operations::signature::{Class, OperandType};

/// A set of overloads. Several rows may have one name; the first whose signature fits is taken.
///
/// Unless the row states a signature, it has its operation's, without the scopes, semantics, cluster
/// size and literals: `OpGroupIAdd` takes a scope, a literal and a value, and `work_group_reduce_add`
/// only the value.
pub struct Row {
    /// See [`super::pattern`].
    pub name: &'static str,
    pub lowering: Lowering,
    /// The result, then the parameters.
    pub signature: Option<&'static [OperandType]>,
    /// Parameters after those of the signature.
    pub extra: &'static [OperandType],
    /// How many of the last parameters may be left out.
    pub optional: usize,
    /// The parameters, from 0, where a scalar may stand for a vector with it in every lane.
    pub splatted: &'static [usize],
    /// What the generic type may be, if that is not as for the operation. The default is any number.
    pub class: Option<Class>,
}

/// Gives an operation its operands, and writes it.
pub type Adapter = fn(&mut Call, Op) -> Result<Value>;

#[derive(Clone, Copy)]
pub enum Lowering {
    Operation(Choice, Adapter),
    Variable(BuiltIn),
    /// For a builtin that is no single operation.
    Custom(fn(&mut Call) -> Result<Value>),
}

/// Which operation an overload stands for.
#[derive(Clone, Copy)]
pub enum Choice {
    Always(Op),
    /// By the first parameter, or what it points to. LLVM's types have no sign, but mangled names do.
    BySign {
        signed: Op,
        unsigned: Op,
    },
    /// The same for a parameter that may also hold floats.
    ByType {
        float: Op,
        signed: Op,
        unsigned: Op,
    },
    /// By the word that the name has for a pair of braces.
    ByWord(&'static [(&'static str, Choice)]),
}

pub const fn by_type(float: Spv, signed: Spv, unsigned: Spv) -> Choice {
    Choice::ByType {
        float: Op::Core(float),
        signed: Op::Core(signed),
        unsigned: Op::Core(unsigned),
    }
}

const fn new(name: &'static str, lowering: Lowering) -> Row {
    Row {
        name,
        lowering,
        signature: None,
        extra: &[],
        optional: 0,
        splatted: &[],
        class: None,
    }
}

pub const fn chosen(name: &'static str, choice: Choice) -> Row {
    new(name, Lowering::Operation(choice, |call, op| call.write(op)))
}

pub const fn core(name: &'static str, op: Spv) -> Row {
    chosen(name, Choice::Always(Op::Core(op)))
}

pub const fn opencl(name: &'static str, op: Std) -> Row {
    chosen(name, Choice::Always(Op::OpenCl(op)))
}

pub const fn by_sign(name: &'static str, signed: Std, unsigned: Std) -> Row {
    let (signed, unsigned) = (Op::OpenCl(signed), Op::OpenCl(unsigned));
    chosen(name, Choice::BySign { signed, unsigned })
}

pub const fn variable(name: &'static str, variable: BuiltIn) -> Row {
    new(name, Lowering::Variable(variable))
}

pub const fn custom(
    name: &'static str,
    signature: &'static [OperandType],
    lower: fn(&mut Call) -> Result<Value>,
) -> Row {
    new(name, Lowering::Custom(lower)).takes(signature)
}

impl Row {
    /// For an operation whose operands are not just the arguments.
    pub const fn adapted_by(mut self, adapter: Adapter) -> Self {
        let Lowering::Operation(choice, _) = self.lowering else {
            panic!("only an operation has an adapter");
        };
        self.lowering = Lowering::Operation(choice, adapter);
        self
    }

    pub const fn takes(mut self, signature: &'static [OperandType]) -> Self {
        self.signature = Some(signature);
        self
    }

    pub const fn also_takes(mut self, extra: &'static [OperandType]) -> Self {
        self.extra = extra;
        self
    }

    pub const fn optional(mut self, count: usize) -> Self {
        self.optional = count;
        self
    }

    pub const fn splats(mut self, parameters: &'static [usize]) -> Self {
        self.splatted = parameters;
        self
    }

    pub const fn over(mut self, class: Class) -> Self {
        self.class = Some(class);
        self
    }
}
