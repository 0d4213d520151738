//! Device enqueue: queues, events, ranges and the blocks that run as kernels.

use super::prelude::*;
use crate::error::Error;
use crate::ir::{
    Claim, ClaimSource, Constant, Flags, Handle, Module, Operands, Space, Subject, Type,
};

const QUEUE: Slot = Object(Handle::Queue);
const EVENT: Slot = Object(Handle::DeviceEvent);
const EVENTS: Slot = To(&EVENT);

pub static ROWS: &[Row] = &[
    row("get_default_queue", &[QUEUE], |c| {
        c.core(Spv::GetDefaultQueue)
    }),
    row("create_user_event", &[EVENT], |c| {
        c.core(Spv::CreateUserEvent)
    }),
    row("retain_event", &[Void, EVENT], |c| c.core(Spv::RetainEvent)),
    row("release_event", &[Void, EVENT], |c| {
        c.core(Spv::ReleaseEvent)
    }),
    row("is_valid_event", &[Predicate, EVENT], |c| {
        c.core(Spv::IsValidEvent)
    }),
    row("set_user_event_status", &[Void, EVENT, INT], |c| {
        c.core(Spv::SetUserEventStatus)
    }),
    row(
        "capture_event_profiling_info",
        &[Void, EVENT, INT, Pointer],
        capture_profile,
    ),
    row("enqueue_marker", &[INT, QUEUE, INT, EVENTS, EVENTS], |c| {
        c.core(Spv::EnqueueMarker)
    }),
    row("ndrange_{1}D", &[Void, Pointer, Size, Size, Size], range)
        .optional(2)
        .needs(Capability::DeviceEnqueue),
    row(
        "ndrange_{2,3}D",
        &[Void, Pointer, Pointer, Pointer, Pointer],
        range,
    )
    .optional(2)
    .needs(Capability::DeviceEnqueue),
    row(
        "__enqueue_kernel_basic",
        &[INT, QUEUE, INT, Pointer, Pointer, Pointer],
        enqueue_without_events,
    ),
    row(
        "__enqueue_kernel_varargs",
        &[INT, QUEUE, INT, Pointer, Pointer, Pointer, INT, Pointer],
        enqueue_without_events,
    ),
    row(
        "__enqueue_kernel_basic_events",
        &[
            INT, QUEUE, INT, Pointer, INT, EVENTS, EVENTS, Pointer, Pointer,
        ],
        enqueue,
    ),
    row(
        "__enqueue_kernel_events_varargs",
        &[
            INT, QUEUE, INT, Pointer, INT, EVENTS, EVENTS, Pointer, Pointer, INT, Pointer,
        ],
        enqueue,
    ),
    row(
        "__get_kernel_work_group_size_impl",
        &[INT, Pointer, Pointer],
        |c| query(c, Spv::GetKernelWorkGroupSize),
    ),
    row(
        "__get_kernel_preferred_work_group_size_multiple_impl",
        &[INT, Pointer, Pointer],
        |c| query(c, Spv::GetKernelPreferredWorkGroupSizeMultiple),
    ),
    row(
        "__get_kernel_sub_group_count_for_ndrange_impl",
        &[INT, Pointer, Pointer, Pointer],
        |c| query(c, Spv::GetKernelNDrangeSubGroupCount),
    ),
    row(
        "__get_kernel_max_sub_group_size_for_ndrange_impl",
        &[INT, Pointer, Pointer, Pointer],
        |c| query(c, Spv::GetKernelNDrangeMaxSubGroupSize),
    ),
];

fn capture_profile(c: &mut Call) -> Result<Value> {
    c.arguments[2] = c.reinterpret(c.arguments[2], TypeId::I8);
    c.core(Spv::CaptureEventProfilingInfo)
}

/// OpenCL C passes `([offset,] global[, local])`, and SPIR-V takes `(global, local, offset)`.
fn range(c: &mut Call) -> Result<Value> {
    let Some(range_type) = c.b.module.functions[c.callee].parameters[0].storage else {
        return Err(c.misuse("returns its result through an `sret` parameter"));
    };
    let destination = c.arguments.remove(0);
    if c.arguments.len() == 3 {
        c.arguments.rotate_left(1);
    }
    let range = build_range(c, c.choices[0], range_type);
    c.b.store(
        destination,
        range,
        c.b.module.types.align(range_type) as u32,
        Flags::empty(),
    );
    Ok(range)
}

/// `OpBuildNDRange` of the arguments, which point to arrays if there are several dimensions. Missing ones are zero.
pub fn build_range(c: &mut Call, dimensions: &str, range_type: TypeId) -> Value {
    if let Ok(dimensions @ 2..=3) = dimensions.parse() {
        let size = c.b.module.types.size_type();
        let (array, align) = (
            c.types().array(size, dimensions),
            c.b.module.types.align(size) as u32,
        );
        for sizes in &mut c.arguments {
            if c.b.module.types.space(c.b.type_of(*sizes)).is_some() {
                *sizes = c.b.load(array, *sizes, align, Flags::INVENTED);
            }
        }
    }
    let zero = c.b.zero(c.argument_type(0));
    c.arguments.resize(3, zero);
    c.b.push(Op::Core(Spv::BuildNDRange), range_type, &c.arguments)
}

/// The function that a block runs as. SPIR-V demands that it take its literal as a pointer to bytes.
pub fn block_kernel(c: &mut Call, address: Value) -> Result<Value> {
    let kernel = c.uncast(address);
    let Module {
        functions,
        constants,
        types,
        hints,
        ..
    } = &mut *c.b.module;
    let Some(id) = constants
        .function(kernel)
        .filter(|&id| !functions[id].is_declaration())
    else {
        return Err(Error::unsupported(
            "the block to enqueue must be a function of this module",
        ));
    };
    if let Some(space) = types[functions[id].signature]
        .parameters
        .first()
        .and_then(|&ty| types.space(ty))
    {
        let (subject, ty) = (
            Subject::Parameter(id, 0),
            types.pointer_to(space, TypeId::I8),
        );
        hints.claims.push(Claim {
            subject,
            ty,
            source: ClaimSource::Declared,
        });
    }
    Ok(kernel)
}

/// The four operands that describe a block: its kernel, and its literal with size and alignment.
fn block(c: &mut Call, kernel: Value, literal: Value) -> Result<[Value; 4]> {
    let kernel = block_kernel(c, kernel)?;
    let [size, align] = match literal_layout(c, literal) {
        Some(layout) => layout.map(|bytes| c.int(bytes as u32)),
        // A literal starts with its own size and alignment.
        None => [0, 4].map(|offset| {
            let field = c.b.offset(literal, offset);
            c.b.load(TypeId::I32, field, 4, Flags::INVENTED)
        }),
    };
    Ok([kernel, c.reinterpret(literal, TypeId::I8), size, align])
}

fn literal_layout(c: &Call, literal: Value) -> Option<[u64; 2]> {
    let (module, literal) = (&*c.b.module, c.uncast(literal));
    let (storage, align) = match (
        literal.as_inst().map(|id| c.b.body[id].op),
        module.constants.get(literal),
    ) {
        (Some(Op::Alloca { storage, align }), _) => (storage, align),
        (_, Some(&Constant::Global(id))) => (module.globals[id].storage, module.globals[id].align),
        _ => return None,
    };
    Some([
        module.types.size(storage),
        module.types.align(storage).max(align.into()),
    ])
}

fn enqueue_without_events(c: &mut Call) -> Result<Value> {
    let (pointer, event) = (
        c.types().pointer(Space::Generic),
        c.types().intern(Type::Handle(Handle::DeviceEvent)),
    );
    let null = c.b.zero(pointer);
    let (count, events) = (c.int(0), c.b.view(null, event));
    c.arguments.insert_from_slice(3, &[count, events, events]);
    enqueue(c)
}

/// The range and the sizes of local memory go by address, which is how drivers take them.
fn enqueue(c: &mut Call) -> Result<Value> {
    let mut operands = Operands::from_slice(&c.arguments[..6]);
    operands.extend(block(c, c.arguments[6], c.arguments[7])?);
    if let [count, sizes] = c.arguments[8..] {
        let Some(count) = c
            .constant(count)
            .filter(|&count| count < crate::limits::PARAMETERS as u64)
        else {
            return Err(c.misuse(
                "takes a constant number of local sizes, one for each parameter of the block",
            ));
        };
        let size = c.b.module.types.size_type();
        for index in 0..count {
            let address = c.b.offset(sizes, index * c.b.module.types.size(size));
            operands.push(c.b.view(address, size));
        }
    }
    Ok(c.emit(Spv::EnqueueKernel, &operands))
}

fn query(c: &mut Call, op: Spv) -> Result<Value> {
    c.require(Capability::DeviceEnqueue)?;
    let kernel = c.arguments.len() - 2;
    let mut operands = Operands::from_slice(&c.arguments[..kernel]);
    operands.extend(block(c, c.arguments[kernel], c.arguments[kernel + 1])?);
    Ok(c.emit(op, &operands))
}
