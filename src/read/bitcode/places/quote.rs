//! The text of an instruction in LLVM's syntax, without its attributes and metadata.

use super::listing::{Line, Listing, Local};
use crate::error::Result;
use crate::ir::{Op, Printer, Type};
use crate::read::bitcode::container::{signed, too_short};
use crate::read::bitcode::instruction::{Call, Instruction, Manner, Operand, OperandFields};
use crate::read::bitcode::{Reader, Typed, operators};
use crate::read::types::{Node, Prototype};

/// More items of one list than a quote has room for.
const MAX_ITEMS: usize = 64;

pub struct Quoter<'a, 'r> {
    pub reader: &'a mut Reader<'r>,
    pub listing: &'a Listing,
    /// By number, as far as the function could be read.
    pub values: &'a [Option<Typed>],
}

impl Quoter<'_, '_> {
    pub fn line(&mut self, line: &Line) -> Result<String> {
        let text = self.instruction(self.listing.instruction(line)?, line.number)?;
        if !line.has_value {
            return Ok(text);
        }
        Ok(format!(
            "{} = {text}",
            self.listing.name(Local::Value(line.number.into()))
        ))
    }

    fn instruction(&mut self, instruction: Instruction, number: u32) -> Result<String> {
        use Instruction::*;
        Ok(match instruction {
            Binary {
                opcode,
                operands,
                flags,
            } => self.binary(opcode, operands, flags)?,
            Compare {
                predicate,
                operands,
                ..
            } => {
                format!(
                    "{} {}",
                    Printer::operation(operators::comparison(predicate)?),
                    self.pair(operands)
                )
            }
            Negate { value, .. } => format!("fneg {}", self.typed(value)),
            Cast { opcode, value, ty } => {
                format!(
                    "{} {} to {}",
                    operators::cast(opcode)?.1,
                    self.typed(value),
                    self.stated_type(ty)
                )
            }
            Freeze(value) => format!("freeze {}", self.typed(value)),
            Select(operands) => format!("select {}", self.list(&operands)),
            ExtractElement(operands) => format!("extractelement {}", self.list(&operands)),
            InsertElement(operands) => format!("insertelement {}", self.list(&operands)),
            Shuffle(operands) => format!("shufflevector {}", self.list(&operands)),
            ExtractValue(whole, indices) => {
                format!("extractvalue {}, {}", self.typed(whole), numbers(indices))
            }
            InsertValue(operands, indices) => {
                format!("insertvalue {}, {}", self.list(&operands), numbers(indices))
            }
            Address {
                flags,
                source,
                operands,
            } => {
                let (flags, source) = (
                    Printer::flags(operators::address_flags(flags)),
                    self.stated_type(source),
                );
                format!(
                    "getelementptr{flags} {source}, {}",
                    self.rest(operands)?.join(", ")
                )
            }
            Phi { ty, incoming } => format!(
                "phi {} {}",
                self.stated_type(ty),
                self.incoming(incoming, number)
            ),
            Alloca {
                storage,
                count,
                align,
                space,
            } => {
                let mut text = format!("alloca {}", self.stated_type(storage));
                if self
                    .reader
                    .constants
                    .integer(self.reader.converter.nodes, count.number)
                    != Some(1)
                {
                    text += &format!(", {}", self.typed(count));
                }
                let space = space.map(|space| format!(", addrspace({space})"));
                format!("{text}, align {align}{}", space.unwrap_or_default())
            }
            Load {
                ty,
                pointer,
                manner,
            } => {
                let operands = format!("{}, {}", self.stated_type(ty), self.typed(pointer));
                access(
                    if manner.ordering == 0 {
                        "load"
                    } else {
                        "load atomic"
                    },
                    &operands,
                    manner,
                    None,
                )?
            }
            Store {
                value,
                pointer,
                manner,
            } => {
                let operands = self.list(&[value, pointer]);
                access(
                    if manner.ordering == 0 {
                        "store"
                    } else {
                        "store atomic"
                    },
                    &operands,
                    manner,
                    None,
                )?
            }
            Update {
                opcode,
                operands,
                manner,
            } => {
                let operands = format!("{} {}", operators::update(opcode)?.1, self.list(&operands));
                access("atomicrmw", &operands, manner, None)?
            }
            CompareExchange {
                operands,
                manner,
                failure,
            } => access("cmpxchg", &self.list(&operands), manner, Some(failure))?,
            Fence { ordering, .. } => format!("fence {}", operators::ordering(ordering)?.1),
            Call(call) => format!("call{}", self.call(call)?),
            Invoke(call, [on_return, on_exception]) => format!(
                "invoke{} to {} unwind {}",
                self.call(call)?,
                self.label(on_return),
                self.label(on_exception)
            ),
            LandingPad(ty) => format!("landingpad {} ...", self.stated_type(ty)),
            Resume(value) => format!("resume {}", self.typed(value)),
            VaArg { list, ty } => format!("va_arg {}, {}", self.typed(list), self.stated_type(ty)),
            Branch(target) => format!("br {}", self.label(target)),
            BranchIf(condition, [if_true, if_false]) => {
                format!(
                    "br i1 {}, {}, {}",
                    self.value(condition),
                    self.label(if_true),
                    self.label(if_false)
                )
            }
            Switch {
                selector, default, ..
            } => format!(
                "switch {}, {} [...]",
                self.typed(selector),
                self.label(default)
            ),
            Return(None) => "ret void".into(),
            Return(Some(value)) => format!("ret {}", self.typed(value)),
            Unreachable => "unreachable".into(),
            Foreign { keyword, .. } => format!("{keyword} ..."),
        })
    }

    fn binary(&mut self, opcode: u64, operands: [Operand; 2], flags: u64) -> Result<String> {
        let ty = self.type_id(operands[0]);
        let types = &self.reader.module.types;
        let op = match ty.map(|ty| types[types.scalar(ty)]) {
            Some(Type::Int(_)) => operators::on_integers(opcode)?,
            _ => operators::on_floats(opcode).or_else(|_| operators::on_integers(opcode))?,
        };
        let flags = Printer::flags(operators::binary_flags(op, flags));
        Ok(format!(
            "{}{flags} {}",
            Printer::operation(Op::Binary(op)),
            self.pair(operands)
        ))
    }

    /// What follows the keyword.
    fn call(&mut self, call: Call) -> Result<String> {
        let nodes = self.reader.converter.nodes;
        let prototype = Prototype::of(nodes, call.signature).ok_or_else(too_short)?;
        let (mut fields, mut arguments) = (call.arguments, Vec::new());
        for &parameter in prototype.parameters.iter().take(MAX_ITEMS) {
            let operand = Operand {
                ty: Some(parameter),
                ..fields.untyped()?
            };
            arguments.push(match nodes.get(parameter) {
                Some(Node::Metadata) => self.metadata(operand.number),
                _ => self.typed(operand),
            });
        }
        if prototype.parameters.len() < MAX_ITEMS {
            arguments.extend(self.rest(fields)?);
        }
        let convention = match call.convention {
            75 => " spir_func",
            76 => " spir_kernel",
            _ => "",
        };
        let ty = self.stated_type(if prototype.variadic {
            call.signature
        } else {
            prototype.result
        });
        let callee = self.value(call.callee);
        Ok(format!(
            "{convention} {ty} {callee}({})",
            arguments.join(", ")
        ))
    }

    fn metadata(&self, number: u32) -> String {
        match self
            .reader
            .graph
            .node(number.into())
            .and_then(|node| node.text())
        {
            Some(text) => format!(
                "metadata !\"{}\"",
                text[..text.len().min(MAX_ITEMS)].escape_ascii()
            ),
            None => "metadata ...".into(),
        }
    }

    fn incoming(&mut self, incoming: &[[u64; 2]], number: u32) -> String {
        let pairs = incoming.iter().take(MAX_ITEMS).map(|&[distance, block]| {
            let value = self.value(Operand::relative(number, signed(distance) as u64));
            format!("[ {value}, {} ]", self.listing.name(Local::Block(block)))
        });
        pairs.collect::<Vec<_>>().join(", ")
    }

    /// Two operands after their one type.
    fn pair(&mut self, [left, right]: [Operand; 2]) -> String {
        format!("{}, {}", self.typed(left), self.value(right))
    }

    fn list(&mut self, operands: &[Operand]) -> String {
        let texts: Vec<String> = operands
            .iter()
            .map(|&operand| self.typed(operand))
            .collect();
        texts.join(", ")
    }

    fn rest(&mut self, mut fields: OperandFields) -> Result<Vec<String>> {
        let mut texts = Vec::new();
        while !fields.is_empty() && texts.len() < MAX_ITEMS {
            texts.push(self.typed(fields.typed()?));
        }
        Ok(texts)
    }
}

fn numbers(indices: &[u64]) -> String {
    let texts: Vec<String> = indices.iter().take(MAX_ITEMS).map(u64::to_string).collect();
    texts.join(", ")
}

fn access(keyword: &str, operands: &str, manner: Manner, failure: Option<u64>) -> Result<String> {
    let volatile = if manner.is_volatile { " volatile" } else { "" };
    let mut text = format!("{keyword}{volatile} {operands}");
    if manner.ordering != 0 {
        for ordering in [manner.ordering].into_iter().chain(failure) {
            text += &format!(" {}", operators::ordering(ordering)?.1);
        }
    }
    Ok(format!("{text}, align {}", manner.align))
}
