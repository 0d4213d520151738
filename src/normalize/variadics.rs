//! Variadic functions that the module defines.
//!
//! A caller stores the further arguments in a variable, each at the next multiple of its alignment, and passes the
//! address last. A `va_list` holds a pointer to the next argument, its *cursor*. That is the layout which clang 23
//! counts on for `spirv64`, where it moves the cursor itself and writes no `va_arg`.

use hashbrown::HashMap;

use crate::error::{Error, Result};
use crate::ir::intrinsics::{Intrinsic, MemoryOp};
use crate::ir::layout::{Layout, StructLayout};
use crate::ir::{
    BinaryOp, Body, Builder, CastOp, Flags, FunctionId, InstId, Member, Module, Op, Packing,
    Parameter, Rewrite, Site, Space, Struct, TypeId, Value,
};
use crate::limits;

/// How the module's `va_list`s are used.
pub struct Lists {
    /// That of a cursor, where the list's own variable is not in sight.
    space: Space,
}

/// What the calls of a module need to know.
struct Convention {
    /// How many parameters each variadic definition had.
    listed_counts: HashMap<FunctionId, usize>,
    /// A front end that writes `va_arg` reads a pointer for a `byval` argument. One that does not reads the bytes.
    has_va_arg: bool,
}

/// Gives each variadic definition its last parameter, and rewrites its calls and its `va_start`.
pub fn pass_in_memory(module: &mut Module) -> Result<Lists> {
    let mut lists = Lists {
        space: Space::Private,
    };
    let is_variadic = |&id: &FunctionId| {
        let function = &module.functions[id];
        !function.is_declaration() && module.types[function.signature].variadic
    };
    let definitions: Vec<FunctionId> = module.functions.ids().filter(is_variadic).collect();
    if definitions.is_empty() {
        return Ok(lists);
    }
    let mut instructions = module
        .functions
        .values()
        .flat_map(|function| function.body.insts.values());
    let mut convention = Convention {
        listed_counts: HashMap::new(),
        has_va_arg: instructions.any(|inst| inst.op == Op::VaArg),
    };
    let is_address_taken = module.functions_with_address_taken();
    for id in definitions {
        if is_address_taken[id] || module.functions[id].is_kernel {
            let error = Error::unsupported("a variadic function can only be called directly");
            return Err(error.at(Site::Function(id, None)));
        }
        let listed = add_parameter(module, id);
        convention.listed_counts.insert(id, listed);
        lists.start(module, id, Body::parameter(listed).into())?;
    }
    for id in module.functions.ids() {
        if !module.functions[id].is_declaration() {
            convention.rewrite_calls(module, id)?;
        }
    }
    Ok(lists)
}

/// Gives the position of the new parameter.
fn add_parameter(module: &mut Module, id: FunctionId) -> usize {
    let (function, types) = (&mut module.functions[id], &mut module.types);
    let mut signature = types[function.signature].clone();
    let (listed, pointer) = (signature.parameters.len(), types.pointer(Space::Private));
    signature.parameters.push(pointer);
    signature.variadic = false;
    function.signature = types.function(signature);
    function.parameters.push(Parameter::default());
    function.body.add_parameter(listed, pointer);
    listed
}

pub fn misplaced_start() -> Error {
    Error::broken_rule("only a variadic function may call `va_start`")
}

impl Convention {
    fn rewrite_calls(&self, module: &mut Module, caller: FunctionId) -> Result<()> {
        let mut variables = Vec::new();
        module.rewrite(caller, |builder, id| {
            if let Some(callee) = builder.body.callee(&builder.module.constants, id)
                && let Some(&listed) = self.listed_counts.get(&callee)
            {
                let mut operands = builder.operands(id);
                if operands.len() <= listed {
                    return Err(Error::unsupported(
                        "a call lacks arguments that its variadic callee lists",
                    ));
                }
                let variable = self.store_arguments(builder, &operands[1 + listed..])?;
                variables.push(variable);
                operands.truncate(1 + listed);
                operands.push(variable.into());
                builder.body.set_operands(id, &operands);
            }
            Ok(Rewrite::Keep)
        })?;
        // An alloca in a loop must not have its address stored, as `va_start` does.
        let body = &mut module.functions[caller].body;
        body.blocks[body.order[0]].splice(..0, variables);
        Ok(())
    }

    /// Gives the alloca, which is in no block yet.
    fn store_arguments(&self, builder: &mut Builder, arguments: &[Value]) -> Result<InstId> {
        let too_large = || Error::limit("the variadic arguments of a call are too large");
        let mut whole = StructLayout::new(Packing::Natural);
        let mut placed = Vec::new();
        for &argument in arguments {
            let (value, layout) = self.passed_value(builder, argument);
            let offset = whole.place(layout).ok_or_else(too_large)?;
            placed.push((value, offset, layout.align as u32));
        }
        let layout = whole
            .finish()
            .filter(|layout| layout.size <= limits::TYPE_BYTES);
        let Layout { size, align } = layout.ok_or_else(too_large)?;
        let members = placed.iter().map(|&(value, offset, _)| Member {
            ty: builder.type_of(value),
            offset,
        });
        let definition = Struct {
            members: members.collect(),
            size,
            ..Struct::default()
        };
        let types = &mut builder.module.types;
        let storage = match size {
            0 => TypeId::I8,
            _ => types.add_struct(definition),
        };
        let (op, ty) = (
            Op::Alloca {
                storage,
                align: align as u32,
            },
            types.pointer(Space::Private),
        );
        let variable = builder.body.add(op, ty, &[], builder.origin);
        for (value, offset, align) in placed {
            let address = builder.offset(variable.into(), offset);
            builder.store(address, value, align, Flags::empty());
        }
        Ok(variable)
    }

    /// The reader has copied a `byval` argument into an `INVENTED` alloca.
    fn passed_value(&self, builder: &mut Builder, argument: Value) -> (Value, Layout) {
        if let Some(id) = argument.as_inst()
            && let Op::Alloca { storage, align } = builder.body[id].op
            && builder.body[id].flags.contains(Flags::INVENTED)
            && !self.has_va_arg
        {
            let layout = Layout {
                size: builder.module.types.size(storage),
                align: align.into(),
            };
            return (
                builder.load(storage, argument, align, Flags::empty()),
                layout,
            );
        }
        (
            argument,
            builder.module.types.layout(builder.type_of(argument)),
        )
    }
}

impl Lists {
    /// Makes each `va_start` of a function point its list to `arguments`.
    fn start(&mut self, module: &mut Module, function: FunctionId, arguments: Value) -> Result<()> {
        const START: Option<Intrinsic> = Some(Intrinsic::Memory(MemoryOp::StartArguments));
        module.rewrite(function, |builder, id| {
            let callee = builder.body.callee(&builder.module.constants, id);
            if callee.is_none_or(|callee| Intrinsic::of(&builder.module.functions[callee]) != START)
            {
                return Ok(Rewrite::Keep);
            }
            let list = builder.body.operands(id)[1];
            self.space = self.cursor_space(builder, list);
            let ty = builder.module.types.pointer(self.space);
            let cursor = builder.cast(CastOp::Space, arguments, ty);
            store_cursor(builder, list, cursor);
            Ok(Rewrite::Remove)
        })
    }

    /// Expands a `va_arg`.
    pub fn next(&self, builder: &mut Builder, id: InstId) -> Value {
        let (ty, list) = (builder.body[id].ty, builder.body.operands(id)[0]);
        let Layout { size, align } = builder.module.types.layout(ty);
        let cursor = self.load_cursor(builder, list);
        let address = builder.bits_of(cursor);
        let zero = builder.zero(builder.type_of(address));
        let negated = builder.binary(BinaryOp::Sub, zero, address);
        let padding = builder.binary_with(BinaryOp::And, negated, align as i64 - 1);
        let argument = builder.advance(cursor, padding, 1);
        let end = builder.offset(argument, size);
        store_cursor(builder, list, end);
        builder.load(ty, argument, align as u32, Flags::INVENTED)
    }

    /// Expands a `va_copy`.
    pub fn copy(&self, builder: &mut Builder, target: Value, source: Value) {
        let cursor = self.load_cursor(builder, source);
        store_cursor(builder, target, cursor);
    }

    fn load_cursor(&self, builder: &mut Builder, list: Value) -> Value {
        let space = self.cursor_space(builder, list);
        let ty = builder.module.types.pointer(space);
        let align = builder.module.types.align(ty) as u32;
        builder.load(ty, list, align, Flags::empty())
    }

    /// The front end's own code loads and stores a cursor at the type that it gave the list's variable.
    fn cursor_space(&self, builder: &Builder, mut list: Value) -> Space {
        let (body, types) = (&builder.body, &builder.module.types);
        // Unreachable code may hold a cast of itself.
        for _ in 0..limits::NESTING {
            let Some(id) = list.as_inst() else { break };
            match body[id].op {
                Op::Cast(CastOp::Space | CastOp::Bitcast) => list = body.operands(id)[0],
                Op::Alloca { storage, .. } => match types.space(types.first_leaf(storage)) {
                    Some(space @ (Space::Private | Space::Generic)) => return space,
                    _ => break,
                },
                _ => break,
            }
        }
        self.space
    }
}

fn store_cursor(builder: &mut Builder, list: Value, cursor: Value) {
    let align = builder.module.types.align(builder.type_of(cursor)) as u32;
    builder.store(list, cursor, align, Flags::empty());
}
