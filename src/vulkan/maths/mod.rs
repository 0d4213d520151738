//! OpenCL's maths, common and geometric functions, and division, within OpenCL's bounds on any Vulkan device.
//!
//! [`table`] gives each its method: a GLSL instruction where that is exact or the input asks for speed, a short
//! formula, or a function of the [library](super::library), for which halves are widened.
//!
//! Afterwards the only `OpenCl` instructions on floats are the loads, stores, shuffles and selects, and there is no
//! `FRem`, `FMod` or `FmaKHR`. What this step adds may use integer builtins.

mod calls;
mod division;
mod formulas;
mod table;

use rspirv::spirv::{GlslStd450Op as Glsl, Op as Spv, OpenclStd100Op as Cl};

use super::library::Library;
use crate::error::Result;
use crate::ir::{
    AnnotationKind, BinaryOp, Body, Builder, CastOp, Flags, FunctionId, Inst, InstId, Module, Op,
    Operands, Rewrite, Type, TypeId, Types, Value,
};
use crate::options::Options;
use table::Method;

/// The instruction that is being replaced, with the means to do so.
struct Call<'a, 'm> {
    builder: &'a mut Builder<'m>,
    library: &'a mut Library,
    arguments: Operands,
    result: TypeId,
    flags: Flags,
    /// That of the input's floats, even once they have been widened.
    width: u32,
}

pub fn module(module: &mut Module, options: &Options) -> Result<()> {
    let mut library = Library::default();
    for id in module.functions.ids() {
        allow_native(
            &mut module.functions[id].body,
            &options.vulkan.native_builtins,
        );
        function(module, &mut library, id)?;
    }
    for index in library.define(module, options)? {
        // The library itself calls no builtin that needs the library.
        function(module, &mut Library::default(), FunctionId::at(index))?;
    }
    Ok(())
}

/// Lets the functions that `--vulkan-native-builtins` names take the GLSL instruction.
fn allow_native(body: &mut Body, names: &[String]) {
    if names.is_empty() {
        return;
    }
    for inst in body.insts.values_mut() {
        if matches!(inst.op, Op::OpenCl(op) if names.contains(&format!("{op:?}"))) {
            inst.flags |= Flags::APPROXIMATE;
        }
    }
}

fn function(module: &mut Module, library: &mut Library, function: FunctionId) -> Result<()> {
    let mut insts = module.functions[function].body.insts.values();
    if !insts.any(|inst| may_be_maths(&module.types, inst)) {
        return Ok(());
    }
    module.rewrite(function, |builder, id| {
        if !may_be_maths(&builder.module.types, &builder.body[id]) {
            return Ok(Rewrite::Keep);
        }
        let mark = builder.body.insts.len();
        let rewrite = instruction(builder, library, id)?;
        Ok(builder.in_place(id, mark, rewrite))
    })
}

fn may_be_maths(types: &Types, inst: &Inst) -> bool {
    match inst.op {
        Op::Binary(BinaryOp::FDiv)
        | Op::Core(Spv::FDiv | Spv::FRem | Spv::FMod | Spv::FmaKHR)
        | Op::OpenCl(Cl::ilogb) => true,
        Op::OpenCl(_) => matches!(types[types.scalar(inst.ty)], Type::Float(_)),
        _ => false,
    }
}

fn instruction(builder: &mut Builder, library: &mut Library, id: InstId) -> Result<Rewrite> {
    let inst = builder.body[id];
    let arguments = builder.operands(id);
    let width = match inst.op {
        Op::OpenCl(Cl::ilogb) => builder.width(arguments[0]),
        _ => builder.width(id.into()),
    };
    let states_error = builder.body.annotations_of(id).any(|annotation| {
        matches!(
            annotation.kind,
            AnnotationKind::RelaxedAccuracy | AnnotationKind::RequiredAccuracy
        )
    });
    let Some(method) = table::method(inst, width, states_error)? else {
        return Ok(Rewrite::Keep);
    };
    let mut call = Call {
        builder,
        library,
        arguments,
        result: inst.ty,
        flags: inst.flags,
        width,
    };
    let value = match method {
        Method::Instruction(op) => call.as_instruction(op),
        Method::Formula(formula) => formula(&mut call),
        Method::WidenedFormula(formula) => formula(call.widen()),
        Method::EachLane(routine) => calls::each_lane(call.widen(), routine),
        Method::TwoResults(routine, second) => calls::two_results(call.widen(), routine, second),
    };
    let narrowed = builder.cast(CastOp::FpResize, value, inst.ty);
    Ok(Rewrite::Replace(narrowed))
}

impl Call<'_, '_> {
    /// Makes floats of the halves among the arguments and the result.
    fn widen(&mut self) -> &mut Self {
        self.result = self.widened(self.result);
        for index in 0..self.arguments.len() {
            let argument = self.arguments[index];
            let ty = self.widened(self.builder.type_of(argument));
            self.arguments[index] = self.builder.cast(CastOp::FpResize, argument, ty);
        }
        self
    }

    fn widened(&mut self, ty: TypeId) -> TypeId {
        let types = &mut self.builder.module.types;
        match types.scalar(ty) {
            TypeId::F16 => types.shaped_like(ty, TypeId::F32),
            _ => ty,
        }
    }

    /// Another operation on the same arguments.
    fn as_instruction(&mut self, op: Op) -> Value {
        self.builder
            .push_flagged(op, self.result, &self.arguments, self.flags)
    }

    /// An instruction with the call's flags, whose result has the type of its first operand.
    fn push(&mut self, op: Op, operands: &[Value]) -> Value {
        let ty = self.builder.type_of(operands[0]);
        self.builder.push_flagged(op, ty, operands, self.flags)
    }

    fn binary(&mut self, op: BinaryOp, left: Value, right: Value) -> Value {
        self.push(Op::Binary(op), &[left, right])
    }

    fn glsl(&mut self, op: Glsl, operands: &[Value]) -> Value {
        self.push(Op::Glsl(op), operands)
    }

    /// A constant of the result's type, which has been widened.
    fn real(&mut self, number: f64) -> Value {
        let bits = match self.width {
            64 => number.to_bits(),
            _ => (number as f32).to_bits().into(),
        };
        self.builder.number(self.result, bits as i64)
    }
}
