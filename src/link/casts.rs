//! Casts at the uses of each symbol whose type differs from that of what it is bound to.

use hashbrown::HashMap;
use rspirv::spirv::{MemoryAccess, Op, StorageClass};

use super::Binding;
use super::compatibility::signature;
use crate::spirv::module::{Code, Decorations, Id, Inst, Module, Role, literal, result, used};

pub fn insert(module: &mut Module, bindings: &[Binding]) {
    let differs = |binding: &&Binding| {
        symbol_type(&module.code, binding.from) != symbol_type(&module.code, binding.to)
    };
    let targets: HashMap<Id, Id> = bindings
        .iter()
        .filter(differs)
        .map(|binding| (binding.from, binding.to))
        .collect();
    if targets.is_empty() {
        return;
    }
    let pointer_types = plain_pointer_types(module);
    let mut caster = Caster {
        code: &mut module.code,
        targets,
        pointer_types,
        constant_casts: HashMap::new(),
        globals: Vec::new(),
    };
    for inst in &mut module.globals {
        *inst = caster.in_constant(*inst);
    }
    for function in &mut module.functions {
        caster.in_function(&mut function.insts);
    }
    module.globals.extend(caster.globals);
}

fn symbol_type(code: &Code, symbol: Id) -> Id {
    let definition = code.definition(symbol);
    code[definition][if definition.op == Op::Function { 4 } else { 1 }]
}

/// The pointer types without decorations, by storage class and pointee.
fn plain_pointer_types(module: &Module) -> HashMap<(u32, Id), Id> {
    let decorations = Decorations::of(module);
    let pointers = module
        .globals
        .iter()
        .filter(|inst| inst.op == Op::TypePointer)
        .map(|&inst| &module.code[inst]);
    pointers
        .filter(|words| decorations.on(words[1]).is_empty())
        .map(|words| ((words[2], words[3]), words[1]))
        .collect()
}

/// The new instructions of one function.
#[derive(Default)]
struct Body {
    variables: Vec<Inst>,
    /// The casts of global variables, which follow the function's own variables and so come before every use.
    prologue: Vec<Inst>,
    cast_of: HashMap<Id, Id>,
    insts: Vec<Inst>,
}

/// A call of a function whose signature is not the one that the caller expects.
struct Mismatch {
    target: Id,
    /// The result type, and then the types of the parameters.
    expected: Vec<Id>,
    actual: Vec<Id>,
}

struct Caster<'m> {
    code: &'m mut Code,
    targets: HashMap<Id, Id>,
    pointer_types: HashMap<(u32, Id), Id>,
    constant_casts: HashMap<Id, Id>,
    globals: Vec<Inst>,
}

impl Caster<'_> {
    fn pointer_type(&mut self, storage_class: u32, pointee: Id) -> Id {
        *self
            .pointer_types
            .entry((storage_class, pointee))
            .or_insert_with(|| {
                let id = self.code.fresh_id();
                let operands = [result(id), literal(storage_class), used(pointee)];
                self.globals.push(self.code.add(Op::TypePointer, operands));
                id
            })
    }

    /// Has `inst` use a cast in place of each variable that needs one. `cast` gets the variable and its target.
    fn redirect(&mut self, inst: Inst, mut cast: impl FnMut(&mut Self, Id, Id) -> Id) {
        let mut places = Vec::new();
        for (index, (role, id)) in (1..).zip(self.code.operands(inst)) {
            if role == Role::Use
                && let Some(&target) = self.targets.get(&id)
                && self.code.definition(id).is_variable()
            {
                places.push((index, id, target));
            }
        }
        if places.is_empty() || self.code.is_debug_info(inst) {
            return;
        }
        for (index, variable, target) in places {
            self.code[inst][index] = cast(self, variable, target);
        }
    }

    /// For a global, or the initializer of a function's variable.
    fn in_constant(&mut self, inst: Inst) -> Inst {
        if inst.op == Op::ConstantFunctionPointerINTEL {
            return self.function_pointer(inst).unwrap_or(inst);
        }
        self.redirect(inst, |this, variable, target| {
            *this.constant_casts.entry(variable).or_insert_with(|| {
                let operands = [literal(Op::Bitcast as u32), used(target)];
                let (cast, id) = this.code.add_value(
                    Op::SpecConstantOp,
                    symbol_type(this.code, variable),
                    operands,
                );
                this.globals.push(cast);
                id
            })
        });
        inst
    }

    fn function_pointer(&mut self, inst: Inst) -> Option<Inst> {
        let &[_, wanted, id, function] = &self.code[inst] else {
            return None;
        };
        let target = *self.targets.get(&function)?;
        let actual = self.pointer_type(
            self.code.storage_class(wanted)? as u32,
            symbol_type(self.code, target),
        );
        let (constant, address) = self.code.add_value(inst.op, actual, [used(target)]);
        self.globals.push(constant);
        let bitcast = literal(Op::Bitcast as u32);
        let operands = [used(wanted), result(id), bitcast, used(address)];
        Some(self.code.add(Op::SpecConstantOp, operands))
    }

    fn in_function(&mut self, insts: &mut Vec<Inst>) {
        let Some(label) = insts.iter().position(|inst| inst.op == Op::Label) else {
            return;
        };
        let last_variable = insts.iter().rposition(|inst| inst.is_variable());
        let start = 1 + last_variable.unwrap_or(label).max(label);
        for inst in insts[..start].iter_mut().filter(|inst| inst.is_variable()) {
            *inst = self.in_constant(*inst);
        }
        let mut body = Body::default();
        for inst in insts.drain(start..) {
            self.redirect(inst, |this, variable, target| {
                *body.cast_of.entry(variable).or_insert_with(|| {
                    let (cast, id) = this.code.add_value(
                        Op::Bitcast,
                        symbol_type(this.code, variable),
                        [used(target)],
                    );
                    body.prologue.push(cast);
                    id
                })
            });
            match self.mismatch(inst) {
                Some(mismatch) => self.call(inst, mismatch, &mut body),
                None => body.insts.push(inst),
            }
        }
        insts.extend([body.variables, body.prologue, body.insts].concat());
    }

    fn mismatch(&self, inst: Inst) -> Option<Mismatch> {
        if inst.op != Op::FunctionCall {
            return None;
        }
        let callee = self.code[inst][3];
        let target = *self.targets.get(&callee)?;
        Some(Mismatch {
            target,
            expected: signature(self.code, callee)?.to_vec(),
            actual: signature(self.code, target)?.to_vec(),
        })
    }

    /// Writes a call with its casts.
    fn call(&mut self, call: Inst, mismatch: Mismatch, body: &mut Body) {
        let Mismatch {
            target,
            expected,
            actual,
        } = mismatch;
        let mut arguments = self.code[call][4..].to_vec();
        arguments.truncate(expected.len().min(actual.len()) - 1);
        for (index, argument) in (1..).zip(&mut arguments) {
            let (from, to) = (expected[index], actual[index]);
            if from != to {
                let converted = self.code.fresh_id();
                self.convert(body, (from, *argument), (to, converted));
                *argument = converted;
            }
        }

        let wanted = self.code[call][2];
        let returned = if expected[0] == actual[0] {
            wanted
        } else {
            self.code.fresh_id()
        };
        let mut operands = vec![used(actual[0]), result(returned), used(target)];
        operands.extend(arguments.into_iter().map(used));
        body.insts.push(self.code.add(Op::FunctionCall, operands));
        if returned != wanted {
            self.convert(body, (actual[0], returned), (expected[0], wanted));
        }
    }

    /// Defines `converted` as the bits of `value`. `OpBitcast` takes no aggregate, so one goes through memory.
    fn convert(&mut self, body: &mut Body, (from, value): (Id, Id), (to, converted): (Id, Id)) {
        if self.code.storage_class(from).is_some() {
            let operands = [used(to), result(converted), used(value)];
            body.insts.push(self.code.add(Op::Bitcast, operands));
            return;
        }
        let storage_class = StorageClass::Function as u32;
        let [from_pointer, to_pointer] =
            [from, to].map(|pointee| self.pointer_type(storage_class, pointee));
        let (variable, memory) =
            self.code
                .add_value(Op::Variable, from_pointer, [literal(storage_class)]);
        let (cast, view) = self.code.add_value(Op::Bitcast, to_pointer, [used(memory)]);
        body.variables.push(variable);
        // The variable's type may be packed where the other is not.
        let load = [
            used(to),
            result(converted),
            used(view),
            literal(MemoryAccess::ALIGNED.bits()),
            literal(1),
        ];
        body.insts.extend([
            self.code.add(Op::Store, [used(memory), used(value)]),
            cast,
            self.code.add(Op::Load, load),
        ]);
    }
}
