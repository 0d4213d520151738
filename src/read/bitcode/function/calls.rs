//! Builds calls, and brings those of older intrinsics up to date.

use super::BodyReader;
use crate::error::{Error, Result};
use crate::ir::{
    self, Annotation, AnnotationKind, Constant, Function, InstId, Module, Op, TypeId, Value,
};
use crate::read::bitcode::annotations::decorating_text;
use crate::read::bitcode::attributes::{Group, Owner};
use crate::read::bitcode::instruction::Call;
use crate::read::bitcode::intrinsics::Callee;
use crate::read::bitcode::metadata::Node as Metadata;
use crate::read::bitcode::operators;
use crate::read::types::{Node, Prototype};

/// The largest power of two that a literal holds.
const MAX_LITERAL_ALIGN: u64 = 1 << 29;

impl BodyReader<'_, '_> {
    pub(super) fn call(&mut self, call: Call) -> Result<Option<InstId>> {
        let nodes = self.reader.converter.nodes;
        let Some(Prototype {
            result,
            has_value,
            parameters,
            variadic,
        }) = Prototype::of(nodes, call.signature)
        else {
            return Err(Error::damaged("a call has no signature"));
        };
        let callee = self.reader.symbols.callee(call.callee.number);
        if let (Callee::Debug(kind), false) = (callee, has_value) {
            self.debug_call(kind, call.arguments)?;
            return Ok(None);
        }
        let ty = self.reader.ty(result)?;
        if let Some(assembly) = self.reader.constants.assembly(call.callee.number) {
            let id = self.assembly_call(assembly, call, parameters, ty)?;
            return Ok(has_value.then_some(id));
        }
        let id = self.push_gathered(Op::Call, ty, |body, operands| {
            operands.push(body.value(call.callee)?.value);
            let mut arguments = call.arguments;
            for &parameter in parameters {
                let (argument, ty) = (arguments.untyped()?, body.reader.ty(parameter)?);
                operands.push(match nodes[parameter] {
                    Node::Metadata => body.metadata_argument(argument.number),
                    _ => body.value_of(argument, ty)?,
                });
            }
            if variadic {
                body.variadic_arguments(Call { arguments, ..call }, operands)?;
            }
            match callee {
                Callee::Plain => Ok(()),
                _ => body.complete_intrinsic(callee, call, operands),
            }
        })?;
        self.scratch.body[id].flags = operators::fast_math(call.fast_math);
        self.note_max_error(id, call.attributes);
        match callee {
            Callee::Annotation => self.note_annotation(id),
            Callee::ScopeDeclaration => {
                let mut arguments = call.arguments;
                self.note_scope_declaration(id, arguments.untyped()?.number.into());
            }
            _ => {}
        }
        if matches!(callee, Callee::Lifetime | Callee::LifetimeWithSize) && !has_value {
            self.note_lifetime(id);
        }
        Ok(has_value.then_some(id))
    }

    fn note_max_error(&mut self, call: InstId, attributes: u64) {
        // The attributes of the call as a whole come first.
        let first = self.reader.attributes.list(attributes).first();
        if let Some(ulps) = first.and_then(|group| group.max_error)
            && let Some(origin) = self.scratch.body[call].origin
        {
            let ulps = Constant::Bits(ulps.to_bits().into());
            let ulps = self.reader.module.constants.intern(TypeId::F32, ulps);
            self.scratch.body.annotations.push(Annotation {
                origin,
                kind: AnnotationKind::RequiredAccuracy,
                node: ir::Metadata::Node(vec![ir::Metadata::Constant(ulps)]),
            });
        }
    }

    fn note_annotation(&mut self, call: InstId) {
        let module = &self.reader.module;
        let address = self.scratch.body.operands(call)[2];
        if let Some(&Constant::Global(global)) = module.constants.get(address)
            && let Some(text) = decorating_text(module, global)
        {
            self.scratch.body.annotations.push(Annotation {
                origin: self.origin,
                kind: AnnotationKind::Text,
                node: ir::Metadata::Text(self.reader.allowance.copy(text)),
            });
        }
    }

    /// Only strings mean anything to an intrinsic that we know.
    fn metadata_argument(&mut self, number: u32) -> Value {
        let constant = match self
            .reader
            .graph
            .node(number.into())
            .and_then(Metadata::text)
        {
            Some(text) => Constant::Text(self.reader.allowance.copy(text)),
            None => Constant::Undef,
        };
        self.reader.module.constants.intern(TypeId::VOID, constant)
    }

    /// `operands` are the callee and the arguments.
    fn complete_intrinsic(
        &mut self,
        callee: Callee,
        call: Call,
        operands: &mut Vec<Value>,
    ) -> Result<()> {
        let declared = self
            .reader
            .symbols
            .declared_type(call.callee.number as usize);
        if call.signature != declared {
            return Err(Error::broken_rule(
                "a call of an intrinsic must have its signature",
            ));
        }
        let dropped = callee
            .dropped_parameter()
            .map(|position| operands.remove(1 + position));
        match callee {
            Callee::Access => {
                let groups = self.reader.attributes.list(call.attributes);
                self.reader
                    .allowance
                    .spend::<u8>(groups.len().saturating_mul(operands.len()))?;
                self.add_alignments(operands, |position| stated_alignment(groups, position));
            }
            Callee::AccessWithAlignment(_) => {
                let align = dropped.and_then(|align| self.reader.module.constants.bits(align));
                let Some(align) = align.filter(|&align| align == 0 || align.is_power_of_two())
                else {
                    return Err(Error::broken_rule(
                        "an alignment must be a constant power of two",
                    ));
                };
                self.add_alignments(operands, |_| align);
            }
            Callee::SignedSplice => self.direct_splice(call.callee.number as usize, operands)?,
            Callee::Plain
            | Callee::Annotation
            | Callee::ScopeDeclaration
            | Callee::Lifetime
            | Callee::LifetimeWithSize
            | Callee::Debug(_) => {}
        }
        Ok(())
    }

    /// Appends the alignment of each pointer argument, which `align` gives by its position.
    fn add_alignments(&self, operands: &mut Vec<Value>, align: impl Fn(usize) -> u64) {
        let Module {
            types, constants, ..
        } = &self.reader.module;
        for position in 0..operands.len() - 1 {
            let ty = self.scratch.body.type_of(constants, operands[1 + position]);
            if types.space(types.scalar(ty)).is_some() {
                operands.push(Value::literal(align(position).min(MAX_LITERAL_ALIGN) as u32));
            }
        }
    }

    /// Makes it a call of `llvm.vector.splice.left` or `.right`, by a distance that has no sign.
    fn direct_splice(&mut self, symbol: usize, operands: &mut [Value]) -> Result<()> {
        let module = &mut self.reader.module;
        let malformed = || Error::broken_rule("the distance of a splice must be a constant");
        let ty = self.scratch.body.type_of(&module.constants, operands[3]);
        let distance = module
            .constants
            .signed(&module.types, operands[3])
            .ok_or_else(malformed)?;
        let old = module
            .constants
            .function(operands[0])
            .ok_or_else(malformed)?;
        let name: &[u8] = if distance < 0 {
            b"llvm.vector.splice.right"
        } else {
            b"llvm.vector.splice.left"
        };
        let function = Function::new(name.into(), module.functions[old].signature, &module.types);
        self.reader.allowance.spend::<Function>(2)?;
        self.reader.symbols.functions.push(symbol);
        let new = module.functions.push(function);
        operands[0] = module.address_of_function(new);
        operands[3] = module
            .constants
            .number(&module.types, ty, distance.wrapping_abs());
        Ok(())
    }
}

fn stated_alignment(groups: &[Group], position: usize) -> u64 {
    let group = groups
        .iter()
        .find(|group| group.owner == Owner::Parameter(position));
    group.map_or(0, |group| group.align.into())
}
