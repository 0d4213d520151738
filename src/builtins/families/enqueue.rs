//! Device enqueue: queues, events, ranges and the blocks that run as kernels.

use super::prelude::*;
use crate::error::Error;
use crate::ir::{Claim, ClaimSource, Constant, Flags, Handle, Space, Subject, Type};
use crate::limits;

/// Clang passes a block as two pointers: to its kernel, and to its literal.
const BLOCK_QUERY: &[OperandType] = &[INT, Pointer, Pointer];
const RANGE_AND_BLOCK_QUERY: &[OperandType] = &[INT, Pointer, Pointer, Pointer];
/// The queue, flags, range and block.
const ENQUEUE: &[OperandType] = &[INT, QUEUE, INT, Pointer, Pointer, Pointer];
/// Before the block: how many events to wait for, those events, and where to put the new one.
const ENQUEUE_WITH_EVENTS: &[OperandType] = &[
    INT,
    QUEUE,
    INT,
    Pointer,
    INT,
    DEVICE_EVENTS,
    DEVICE_EVENTS,
    Pointer,
    Pointer,
];
/// How many local pointers the block takes, and the sizes of their memory.
const LOCAL_SIZES: &[OperandType] = &[INT, Pointer];

pub static ROWS: &[Row] = &[
    core("get_default_queue", Spv::GetDefaultQueue),
    core("create_user_event", Spv::CreateUserEvent),
    core("retain_event", Spv::RetainEvent),
    core("release_event", Spv::ReleaseEvent),
    core("is_valid_event", Spv::IsValidEvent),
    core("set_user_event_status", Spv::SetUserEventStatus),
    core(
        "capture_event_profiling_info",
        Spv::CaptureEventProfilingInfo,
    ),
    core("enqueue_marker", Spv::EnqueueMarker),
    custom("ndrange_{1}D", &[Void, Pointer, Size, Size, Size], range).optional(2),
    custom(
        "ndrange_{2,3}D",
        &[Void, Pointer, Pointer, Pointer, Pointer],
        range,
    )
    .optional(2),
    custom("__enqueue_kernel_basic", ENQUEUE, enqueue_without_events),
    custom("__enqueue_kernel_varargs", ENQUEUE, enqueue_without_events).also_takes(LOCAL_SIZES),
    custom(
        "__enqueue_kernel_basic_events",
        ENQUEUE_WITH_EVENTS,
        enqueue,
    ),
    custom(
        "__enqueue_kernel_events_varargs",
        ENQUEUE_WITH_EVENTS,
        enqueue,
    )
    .also_takes(LOCAL_SIZES),
    core(
        "__get_kernel_work_group_size_impl",
        Spv::GetKernelWorkGroupSize,
    )
    .takes(BLOCK_QUERY)
    .adapted_by(query),
    core(
        "__get_kernel_preferred_work_group_size_multiple_impl",
        Spv::GetKernelPreferredWorkGroupSizeMultiple,
    )
    .takes(BLOCK_QUERY)
    .adapted_by(query),
    core(
        "__get_kernel_sub_group_count_for_ndrange_impl",
        Spv::GetKernelNDrangeSubGroupCount,
    )
    .takes(RANGE_AND_BLOCK_QUERY)
    .adapted_by(query),
    core(
        "__get_kernel_max_sub_group_size_for_ndrange_impl",
        Spv::GetKernelNDrangeMaxSubGroupSize,
    )
    .takes(RANGE_AND_BLOCK_QUERY)
    .adapted_by(query),
];

/// OpenCL C passes `([offset,] global[, local])`, and SPIR-V takes `(global, local, offset)`.
fn range(call: &mut Call) -> Result<Value> {
    let Some(range_type) = call.builder.module.functions[call.callee].parameters[0].storage else {
        return Err(call.misuse("returns its result through an `sret` parameter"));
    };
    let destination = call.arguments.remove(0);
    if call.arguments.len() == 3 {
        call.arguments.rotate_left(1);
    }
    call.result = range_type;
    let range = build_range(call, call.choices[0])?;
    call.store(destination, range);
    Ok(range)
}

/// `OpBuildNDRange` of the arguments, which point to arrays if there are several dimensions. Missing
/// ones are zero.
pub fn build_range(call: &mut Call, dimensions: &str) -> Result<Value> {
    if let Ok(dimensions @ 2..=3) = dimensions.parse() {
        let size = call.types().size_type();
        let array = call.types_mut().array(size, dimensions);
        let align = call.types().align(size) as u32;
        for sizes in &mut call.arguments {
            if call.builder.space_of(*sizes).is_some() {
                *sizes = call.builder.load(array, *sizes, align, Flags::INVENTED);
            }
        }
    }
    let zero = call.builder.zero(call.argument_type(0));
    call.arguments.resize(3, zero);
    call.write(Core(Spv::BuildNDRange))
}

/// The function that a block runs as. SPIR-V demands that it take its literal as a pointer to bytes.
pub fn block_kernel(call: &mut Call, address: Value) -> Result<Value> {
    let kernel = call.uncast(address);
    let module = &mut *call.builder.module;
    let id = match module.constants.function(kernel) {
        Some(id) if !module.functions[id].is_declaration() => id,
        _ => {
            return Err(Error::unsupported(
                "the block to enqueue must be a function of this module",
            ));
        }
    };
    if let Some(&literal) = module.types[module.functions[id].signature]
        .parameters
        .first()
        && let Some(space) = module.types.space(literal)
    {
        module.hints.claims.push(Claim {
            subject: Subject::Parameter(id, 0),
            ty: module.types.pointer_to(space, TypeId::I8),
            source: ClaimSource::Declared,
        });
    }
    Ok(kernel)
}

/// Replaces the last two arguments, a block's kernel and literal, by SPIR-V's four operands: those
/// two, and the literal's size and alignment.
fn describe_block(call: &mut Call) -> Result<()> {
    let position = call.arguments.len() - 2;
    let kernel = block_kernel(call, call.arguments[position])?;
    let literal = call.arguments[position + 1];
    let [size, align] = match literal_layout(call, literal) {
        Some(layout) => layout.map(|bytes| call.int(bytes as u32)),
        // A literal starts with its own size and alignment.
        None => [0, 4].map(|offset| {
            let field = call.builder.offset(literal, offset);
            call.builder.load(TypeId::I32, field, 4, Flags::INVENTED)
        }),
    };
    let literal = call.reinterpret(literal, TypeId::I8);
    call.arguments.truncate(position);
    call.arguments.extend([kernel, literal, size, align]);
    Ok(())
}

/// The size and alignment of a literal that is a whole variable.
fn literal_layout(call: &Call, literal: Value) -> Option<[u64; 2]> {
    let module = &*call.builder.module;
    let literal = call.uncast(literal);
    let op = literal.as_inst().map(|id| call.builder.body[id].op);
    let (storage, align) = match (op, module.constants.get(literal)) {
        (Some(Op::Alloca { storage, align }), _) => (storage, align),
        (_, Some(&Constant::Global(id))) => (module.globals[id].storage, module.globals[id].align),
        _ => return None,
    };
    let align = module.types.align(storage).max(align.into());
    Some([module.types.size(storage), align])
}

fn enqueue_without_events(call: &mut Call) -> Result<Value> {
    let pointer = call.types_mut().pointer(Space::Generic);
    let event = call.types_mut().intern(Type::Handle(Handle::DeviceEvent));
    let null = call.builder.zero(pointer);
    let count = call.int(0);
    let events = call.builder.view(null, event);
    call.arguments
        .insert_from_slice(3, &[count, events, events]);
    enqueue(call)
}

/// The range and the sizes of local memory go by address, which is how drivers take them.
fn enqueue(call: &mut Call) -> Result<Value> {
    let fixed = ENQUEUE_WITH_EVENTS.len() - 1;
    let local_sizes = call.arguments[fixed..].first_chunk().copied();
    call.arguments.truncate(fixed);
    describe_block(call)?;
    if let Some([count, sizes]) = local_sizes {
        let count = match call.constant(count) {
            Some(count) if count < limits::PARAMETERS as u64 => count,
            _ => {
                return Err(call.misuse(
                    "takes a constant number of local sizes, one for each parameter of the block",
                ));
            }
        };
        let size = call.types().size_type();
        let stride = call.types().size(size);
        for index in 0..count {
            let address = call.builder.offset(sizes, index * stride);
            call.arguments.push(call.builder.view(address, size));
        }
    }
    call.write(Core(Spv::EnqueueKernel))
}

fn query(call: &mut Call, op: Op) -> Result<Value> {
    describe_block(call)?;
    call.write(op)
}
