//! Calls that take or give cooperative matrices.

use rspirv::spirv::Op as Spv;

use super::{signature, wrappers};
use crate::builtins::call::Call;
use crate::error::{Error, Result};
use crate::ir::{CastOp, Matrix, Op, TypeId, Value};
use crate::operations::signature::INTEGERS;
use crate::operations::{self, Operation};
use crate::spirv::unlisted::{BFLOAT_MATRICES, Capability, PACKED_MATRICES, TF32_MATRICES};

pub fn are_involved(call: &Call) -> bool {
    let types = signature::declared_types(call);
    types.iter().any(|&ty| call.types().as_matrix(ty).is_some())
}

/// Checks the types, and gives the pointer of a load or store its pointee.
pub fn fit(call: &mut Call, opcode: Spv) -> Result<()> {
    use Spv::*;
    for capability in intel_components(call, opcode) {
        call.requirements.unlisted_capability(capability)?;
    }
    match opcode {
        SNegate | FNegate | IAdd | FAdd | ISub | FSub | IMul | FMul | UDiv | SDiv | FDiv
        | ConvertFToU | ConvertFToS | ConvertSToF | ConvertUToF | UConvert | SConvert
        | FConvert | ConvertFToBF16INTEL | ConvertBF16ToFINTEL | RoundFToTF32INTEL => {
            check_elementwise(call, opcode)
        }
        CompositeConstruct => fill(call),
        // SYCL declares it to give a `size_t`.
        CooperativeMatrixLengthKHR if call.result == TypeId::I64 => {
            call.result = TypeId::I32;
            fit(call, opcode)
        }
        CooperativeMatrixLoadKHR | CooperativeMatrixStoreKHR => {
            signature::check(call, &row(opcode), signature::declared_types(call))?;
            view_elements(call);
            Ok(())
        }
        _ => signature::fit(call, Op::Core(opcode)),
    }
}

/// Intel's joint matrices hold `bfloat` in `i16` and TF32 in `float`, and the instruction says so.
fn intel_components(call: &Call, opcode: Spv) -> Vec<Capability> {
    const TF32_FACTORS: u32 = 0x20;
    const BFLOAT_FACTORS_OR_SUMS: u32 = 0x40 | 0x80 | 0x100;
    let mask = match opcode {
        Spv::RoundFToTF32INTEL => TF32_FACTORS,
        Spv::ConvertFToBF16INTEL | Spv::ConvertBF16ToFINTEL => BFLOAT_FACTORS_OR_SUMS,
        Spv::CooperativeMatrixMulAddKHR => call
            .arguments
            .get(3)
            .and_then(|mask| mask.as_literal())
            .unwrap_or(0),
        _ => 0,
    };
    let all = [
        (TF32_FACTORS, TF32_MATRICES),
        (BFLOAT_FACTORS_OR_SUMS, BFLOAT_MATRICES),
    ];
    let used = all.into_iter().filter(|(bits, _)| mask & bits != 0);
    used.map(|(_, capability)| capability).collect()
}

/// Beside rows and columns, Intel has a layout in which the rows of a word's elements are interleaved.
pub fn require_packed_layout(call: &mut Call, instruction: &str) -> Result<()> {
    const PACKED: u64 = 2;
    let position = match instruction.strip_prefix("CooperativeMatrix") {
        Some("LoadKHR") => 1,
        Some("StoreKHR") => 2,
        Some("LoadCheckedINTEL" | "LoadOffsetINTEL") => 3,
        Some("StoreCheckedINTEL" | "StoreOffsetINTEL" | "PrefetchINTEL") => 4,
        _ => return Ok(()),
    };
    if call.constant(call.arguments[position]) == Some(PACKED) {
        call.requirements.unlisted_capability(PACKED_MATRICES)?;
    }
    Ok(())
}

fn row(opcode: Spv) -> Operation {
    operations::find(Op::Core(opcode)).expect("these instructions have rows")
}

/// All are matrices of one shape, whose elements fit the row.
fn check_elementwise(call: &mut Call, opcode: Spv) -> Result<()> {
    let declared = signature::declared_types(call);
    let matrices: Option<Vec<Matrix>> = declared
        .iter()
        .map(|&ty| call.types().as_matrix(ty))
        .collect();
    let shape = |matrix: &Matrix| Matrix {
        element: TypeId::VOID,
        ..*matrix
    };
    let Some(matrices) =
        matrices.filter(|all| all.iter().all(|each| shape(each) == shape(&all[0])))
    else {
        return Err(call.misuse("takes and gives matrices of one shape"));
    };
    let elements = matrices.iter().map(|matrix| matrix.element).collect();
    signature::check(call, &row(opcode), elements)
}

/// The one argument is the value of every element. SYCL passes its `half` and `bfloat16` as structs.
fn fill(call: &mut Call) -> Result<()> {
    let (Some(matrix), 1) = (call.types().as_matrix(call.result), call.arguments.len()) else {
        return Err(call.misuse("makes a matrix of one number"));
    };
    let value = wrappers::bare_argument(call, 0);
    let (types, ty) = (call.types(), call.builder.type_of(value));
    if !types[ty].is_number() || types.bits(ty) != types.bits(matrix.element) {
        return Err(call.misuse("takes a number of the type of the matrix's elements"));
    }
    call.arguments[0] = call.builder.cast(CastOp::Bitcast, value, matrix.element);
    Ok(())
}

/// A stride counts pointees. Those are the elements of the matrix, unless the mangled name has other numbers.
pub fn view_elements(call: &mut Call) {
    let declared = signature::declared_types(call);
    let matrix = declared.iter().find_map(|&ty| call.types().as_matrix(ty));
    let source = call.sources.first().filter(|source| source.is_pointer);
    let stated = source.and_then(|source| source.value_type(call.types_mut()));
    if let Some(pointee) = stated.or(matrix.map(|matrix| matrix.element)) {
        call.arguments[0] = call.builder.view(call.arguments[0], pointee);
    }
}

/// `OpMatrixTimesScalar` needs a capability of shaders, so this is a product of two matrices' elements.
pub fn scale(call: &mut Call) -> Result<Value> {
    let ty = call.result;
    let matrix = call.types().as_matrix(ty);
    let Some(matrix) =
        matrix.filter(|matrix| signature::declared_types(call)[1..] == [ty, matrix.element])
    else {
        return Err(call.misuse("takes a cooperative matrix and one of its elements"));
    };
    let [left, factor] = [call.arguments[0], call.arguments[1]];
    let right = call.write_step(Spv::CompositeConstruct, ty, &[factor])?;
    let product = if call.is_float(matrix.element) {
        Spv::FMul
    } else {
        Spv::IMul
    };
    call.write_step(product, ty, &[left, right])
}

/// A pointer to a matrix and an index give the address of one of the work-item's elements. `address` checks the pointee.
pub fn element_address(call: &mut Call) -> Result<Value> {
    let types = call.types();
    let is_index = |ty| INTEGERS.scalars().contains(types, ty);
    let pointer = match signature::declared_types(call)[..] {
        [result, pointer, index]
            if call.is_pointer(result) && call.is_pointer(pointer) && is_index(index) =>
        {
            pointer
        }
        _ => {
            return Err(Error::unsupported(
                "a call can stand for OpAccessChain only with a cooperative matrix and one index",
            ));
        }
    };
    let element = call
        .builder
        .push(Op::Core(Spv::AccessChain), pointer, &call.arguments);
    Ok(call.builder.cast(CastOp::Space, element, call.result))
}
