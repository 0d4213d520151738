//! A thin wrapper over the part of LLVM's C API that walks a module.
//!
//! inkwell panics on target extension types, tokens and metadata operands, so it is not used here.
//! A handle is valid for `'m`, the life of its module. LLVM does not check that an accessor suits
//! the kind of value; each one here names its kind, and callers match on the kind first.

use std::ffi::{CStr, c_char};
use std::iter::successors;
use std::marker::PhantomData;

use inkwell::llvm_sys::core::*;
use inkwell::llvm_sys::prelude::*;
use inkwell::llvm_sys::target::{LLVMABISizeOfType, LLVMGetModuleDataLayout, LLVMOffsetOfElement};
use inkwell::llvm_sys::target::{LLVMByteOrder, LLVMByteOrdering, LLVMPointerSizeForAS};
pub use inkwell::llvm_sys::{
    LLVMAtomicOrdering as AtomicOrdering, LLVMAtomicRMWBinOp as RmwKind,
    LLVMLinkage as LinkageKind, LLVMOpcode as Opcode, LLVMTypeKind as TypeKind,
    LLVMValueKind as Kind,
};

/// Calls the C API on handles.
macro_rules! ffi {
    ($call:expr) => {
        // SAFETY: the handles are alive for `'m` and of the kind that the accessor names.
        unsafe { $call }
    };
}

#[derive(Clone, Copy)]
pub struct Mod<'m>(pub LLVMModuleRef, PhantomData<&'m ()>);

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Ty<'m>(pub LLVMTypeRef, PhantomData<&'m ()>);

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Val<'m>(pub LLVMValueRef, PhantomData<&'m ()>);

#[derive(Clone, Copy)]
pub struct Attribute<'m>(LLVMAttributeRef, PhantomData<&'m ()>);

/// Bytes that LLVM owns.
fn borrowed<'m>(start: *const c_char, len: usize) -> &'m [u8] {
    if len == 0 {
        &[]
    } else {
        ffi!(std::slice::from_raw_parts(start.cast(), len))
    }
}

fn borrowed_c<'m>(text: *const c_char) -> &'m [u8] {
    if text.is_null() {
        &[]
    } else {
        ffi!(CStr::from_ptr(text).to_bytes())
    }
}

/// Copies and frees a message that LLVM allocated.
pub fn take_message(message: *mut c_char) -> String {
    let text = String::from_utf8_lossy(borrowed_c(message)).into_owned();
    ffi!(LLVMDisposeMessage(message));
    text
}

/// The number of an attribute's kind.
pub fn attribute_kind(name: &str) -> u32 {
    ffi!(LLVMGetEnumAttributeKindForName(
        name.as_ptr().cast(),
        name.len()
    ))
}

impl<'m> Mod<'m> {
    pub fn new(module: &'m inkwell::module::Module) -> Self {
        Self(module.as_mut_ptr(), PhantomData)
    }

    pub fn context(self) -> LLVMContextRef {
        ffi!(LLVMGetModuleContext(self.0))
    }

    pub fn triple(self) -> &'m [u8] {
        borrowed_c(ffi!(LLVMGetTarget(self.0)))
    }

    pub fn is_big_endian(self) -> bool {
        ffi!(LLVMByteOrder(LLVMGetModuleDataLayout(self.0))) == LLVMByteOrdering::LLVMBigEndian
    }

    pub fn pointer_bits(self, space: u32) -> u32 {
        8 * ffi!(LLVMPointerSizeForAS(LLVMGetModuleDataLayout(self.0), space))
    }

    /// Of a sized type.
    pub fn size_of(self, ty: Ty) -> u64 {
        ffi!(LLVMABISizeOfType(LLVMGetModuleDataLayout(self.0), ty.0))
    }

    /// Of a sized struct.
    pub fn offset_of(self, ty: Ty, member: u32) -> u64 {
        ffi!(LLVMOffsetOfElement(
            LLVMGetModuleDataLayout(self.0),
            ty.0,
            member
        ))
    }

    pub fn functions(self) -> impl Iterator<Item = Val<'m>> {
        successors(Val::new(ffi!(LLVMGetFirstFunction(self.0))), |at| {
            Val::new(ffi!(LLVMGetNextFunction(at.0)))
        })
    }

    pub fn globals(self) -> impl Iterator<Item = Val<'m>> {
        successors(Val::new(ffi!(LLVMGetFirstGlobal(self.0))), |at| {
            Val::new(ffi!(LLVMGetNextGlobal(at.0)))
        })
    }

    pub fn aliases(self) -> impl Iterator<Item = Val<'m>> {
        successors(Val::new(ffi!(LLVMGetFirstGlobalAlias(self.0))), |at| {
            Val::new(ffi!(LLVMGetNextGlobalAlias(at.0)))
        })
    }

    /// The context's struct with this name, whether or not the module uses it.
    pub fn struct_named(self, name: &CStr) -> Option<Ty<'m>> {
        let ty = ffi!(LLVMGetTypeByName2(self.context(), name.as_ptr()));
        (!ty.is_null()).then_some(Ty(ty, PhantomData))
    }

    pub fn int_type(self, bits: u32) -> Ty<'m> {
        Ty(
            ffi!(LLVMIntTypeInContext(self.context(), bits)),
            PhantomData,
        )
    }

    pub fn metadata_kind(self, name: &str) -> u32 {
        ffi!(LLVMGetMDKindIDInContext(
            self.context(),
            name.as_ptr().cast(),
            name.len() as u32
        ))
    }

    pub fn sync_scope(self, name: &str) -> u32 {
        ffi!(LLVMGetSyncScopeID(
            self.context(),
            name.as_ptr().cast(),
            name.len()
        ))
    }

    /// The nodes of the named metadata, if the module has it.
    pub fn named_metadata(self, name: &CStr) -> Option<Vec<Val<'m>>> {
        if ffi!(LLVMGetNamedMetadata(
            self.0,
            name.as_ptr(),
            name.count_bytes()
        ))
        .is_null()
        {
            return None;
        }
        let mut nodes = vec![
            std::ptr::null_mut();
            ffi!(LLVMGetNamedMetadataNumOperands(self.0, name.as_ptr())) as usize
        ];
        ffi!(LLVMGetNamedMetadataOperands(
            self.0,
            name.as_ptr(),
            nodes.as_mut_ptr()
        ));
        Some(nodes.into_iter().filter_map(Val::new).collect())
    }

    /// The metadata of a function or global variable, with the number of each kind.
    pub fn attachments(self, owner: Val<'m>) -> Vec<(u32, Val<'m>)> {
        let mut count = 0;
        let entries = ffi!(LLVMGlobalCopyAllMetadata(owner.0, &mut count));
        let attachment = |index| {
            let node = ffi!(LLVMMetadataAsValue(
                self.context(),
                LLVMValueMetadataEntriesGetMetadata(entries, index)
            ));
            (
                ffi!(LLVMValueMetadataEntriesGetKind(entries, index)),
                Val(node, PhantomData),
            )
        };
        let attachments = (0..count as u32).map(attachment).collect();
        ffi!(LLVMDisposeValueMetadataEntries(entries));
        attachments
    }
}

/// Defines accessors that pass the handle, and perhaps an index, to one C function.
macro_rules! accessors {
    ($($(#[$doc:meta])* $name:ident($($index:ident)?) -> $result:ty = $function:ident $(=> $convert:expr)?;)*) => {$(
        $(#[$doc])*
        pub fn $name(self $(, $index: u32)?) -> $result {
            let result = ffi!($function(self.0 $(, $index)?));
            $(let result = $convert(result);)?
            result
        }
    )*};
}

fn truth(value: LLVMBool) -> bool {
    value != 0
}

fn ty<'m>(raw: LLVMTypeRef) -> Ty<'m> {
    Ty(raw, PhantomData)
}

fn val<'m>(raw: LLVMValueRef) -> Val<'m> {
    Val(raw, PhantomData)
}

fn block<'m>(raw: LLVMBasicBlockRef) -> Option<Val<'m>> {
    (!raw.is_null()).then(|| val(ffi!(LLVMBasicBlockAsValue(raw))))
}

impl<'m> Ty<'m> {
    accessors! {
        kind() -> TypeKind = LLVMGetTypeKind;
        is_sized() -> bool = LLVMTypeIsSized => truth;
        text() -> String = LLVMPrintTypeToString => take_message;
        int_width() -> u32 = LLVMGetIntTypeWidth;
        pointer_space() -> u32 = LLVMGetPointerAddressSpace;
        /// Of an array or vector.
        element() -> Self = LLVMGetElementType => ty;
        array_len() -> u64 = LLVMGetArrayLength2;
        vector_len() -> u32 = LLVMGetVectorSize;
        struct_name() -> &'m [u8] = LLVMGetStructName => borrowed_c;
        struct_len() -> u32 = LLVMCountStructElementTypes;
        struct_member(index) -> Self = LLVMStructGetTypeAtIndex => ty;
        struct_is_packed() -> bool = LLVMIsPackedStruct => truth;
        struct_is_opaque() -> bool = LLVMIsOpaqueStruct => truth;
        struct_is_literal() -> bool = LLVMIsLiteralStruct => truth;
        function_result() -> Self = LLVMGetReturnType => ty;
        function_is_variadic() -> bool = LLVMIsFunctionVarArg => truth;
        extension_name() -> &'m [u8] = LLVMGetTargetExtTypeName => borrowed_c;
    }

    pub fn function_parameters(self) -> Vec<Self> {
        let mut parameters = vec![std::ptr::null_mut(); ffi!(LLVMCountParamTypes(self.0)) as usize];
        ffi!(LLVMGetParamTypes(self.0, parameters.as_mut_ptr()));
        parameters.into_iter().map(ty).collect()
    }

    pub fn extension_type(self) -> Option<Self> {
        (ffi!(LLVMGetTargetExtTypeNumTypeParams(self.0)) > 0)
            .then(|| ty(ffi!(LLVMGetTargetExtTypeTypeParam(self.0, 0))))
    }

    pub fn extension_numbers(self) -> Vec<u32> {
        let count = ffi!(LLVMGetTargetExtTypeNumIntParams(self.0));
        (0..count)
            .map(|index| ffi!(LLVMGetTargetExtTypeIntParam(self.0, index)))
            .collect()
    }
}

impl<'m> Val<'m> {
    /// Wraps what a C function returned for a value of the module.
    pub fn new(raw: LLVMValueRef) -> Option<Self> {
        (!raw.is_null()).then(|| val(raw))
    }

    accessors! {
        kind() -> Kind = LLVMGetValueKind;
        ty() -> Ty<'m> = LLVMTypeOf => ty;
        text() -> String = LLVMPrintValueToString => take_message;
        /// Of an instruction, constant expression or composite constant.
        operand_count() -> u32 = LLVMGetNumOperands => |count| count as u32;
        operand(index) -> Self = LLVMGetOperand => val;
        /// Of a global variable, function, alloca, load or store.
        alignment() -> u32 = LLVMGetAlignment;

        /// Of a function or global variable, like the next two.
        linkage() -> LinkageKind = LLVMGetLinkage;
        is_declaration() -> bool = LLVMIsDeclaration => truth;
        value_type() -> Ty<'m> = LLVMGlobalGetValueType => ty;
        global_initializer() -> Option<Self> = LLVMGetInitializer => Self::new;
        global_is_constant() -> bool = LLVMIsGlobalConstant => truth;
        alias_target() -> Self = LLVMAliasGetAliasee => val;
        function_convention() -> u32 = LLVMGetFunctionCallConv;
        function_parameter(index) -> Self = LLVMGetParam => val;

        /// Of an integer constant of up to 64 bits.
        int_bits() -> u64 = LLVMConstIntGetZExtValue;
        expression_opcode() -> Opcode = LLVMGetConstOpcode;
        /// Of a constant vector or aggregate.
        constant_part(index) -> Option<Self> = LLVMGetAggregateElement => Self::new;

        opcode() -> Opcode = LLVMGetInstructionOpcode;
        has_metadata() -> bool = LLVMHasMetadata => truth;
        instruction_metadata(kind) -> Option<Self> = LLVMGetMetadata => Self::new;
        source_line() -> u32 = LLVMGetDebugLocLine;
        source_column() -> u32 = LLVMGetDebugLocColumn;
        /// Of an add, sub, mul or shl, like the next.
        no_signed_wrap() -> bool = LLVMGetNSW => truth;
        no_unsigned_wrap() -> bool = LLVMGetNUW => truth;
        /// Of a memory access, like the next three.
        is_volatile() -> bool = LLVMGetVolatile => truth;
        ordering() -> AtomicOrdering = LLVMGetOrdering;
        sync_scope() -> u32 = LLVMGetAtomicSyncScopeID;
        rmw_kind() -> RmwKind = LLVMGetAtomicRMWBinOp;
        cmpxchg_success() -> AtomicOrdering = LLVMGetCmpXchgSuccessOrdering;
        cmpxchg_failure() -> AtomicOrdering = LLVMGetCmpXchgFailureOrdering;
        /// The number that LLVM gives the predicate, like the next.
        icmp_predicate() -> u32 = LLVMGetICmpPredicate => |predicate| predicate as u32;
        fcmp_predicate() -> u32 = LLVMGetFCmpPredicate => |predicate| predicate as u32;
        alloca_type() -> Ty<'m> = LLVMGetAllocatedType => ty;
        /// Of a `getelementptr` instruction or expression, like the next.
        gep_source() -> Ty<'m> = LLVMGetGEPSourceElementType => ty;
        gep_flags() -> u32 = LLVMGEPGetNoWrapFlags;
        call_argument_count() -> u32 = LLVMGetNumArgOperands;
        call_target() -> Self = LLVMGetCalledValue => val;
        /// False for any value but a function.
        is_intrinsic() -> bool = LLVMGetIntrinsicID => |id| id != 0;
        call_convention() -> u32 = LLVMGetInstructionCallConv;
        phi_block(index) -> Option<Self> = LLVMGetIncomingBlock => block;
        /// Of a terminator, like the next.
        successor_count() -> u32 = LLVMGetNumSuccessors;
        successor(index) -> Option<Self> = LLVMGetSuccessor => block;
        /// The value that leads to a successor of a switch, other than the first.
        switch_case(index) -> Self = LLVMGetSwitchCaseValue => val;
        shuffle_len() -> u32 = LLVMGetNumMaskElements;
        /// `u32::MAX` for an undefined lane.
        shuffle_lane(index) -> u32 = LLVMGetMaskValue => |lane| lane as u32;
    }

    pub fn name(self) -> &'m [u8] {
        let mut len = 0;
        let start = ffi!(LLVMGetValueName2(self.0, &mut len));
        borrowed(start, len)
    }

    /// Of a function or global variable.
    pub fn is_used(self) -> bool {
        !ffi!(LLVMGetFirstUse(self.0)).is_null()
    }

    pub fn function_blocks(self) -> impl Iterator<Item = Self> {
        let next = |at: &Self| block(ffi!(LLVMGetNextBasicBlock(LLVMValueAsBasicBlock(at.0))));
        successors(block(ffi!(LLVMGetFirstBasicBlock(self.0))), next)
    }

    pub fn block_instructions(self) -> impl Iterator<Item = Self> {
        let first = Self::new(ffi!(LLVMGetFirstInstruction(LLVMValueAsBasicBlock(self.0))));
        successors(first, |at| Self::new(ffi!(LLVMGetNextInstruction(at.0))))
    }

    /// The attributes at LLVM's index: 0 for the result, parameters from 1, `u32::MAX` for the function.
    pub fn function_attributes(self, index: u32) -> impl Iterator<Item = Attribute<'m>> {
        let count = ffi!(LLVMGetAttributeCountAtIndex(self.0, index)) as usize;
        let mut attributes = smallvec::SmallVec::<[_; 8]>::from_elem(std::ptr::null_mut(), count);
        ffi!(LLVMGetAttributesAtIndex(
            self.0,
            index,
            attributes.as_mut_ptr()
        ));
        let has_kind = |&raw: &LLVMAttributeRef| ffi!(LLVMIsStringAttribute(raw)) == 0;
        attributes
            .into_iter()
            .filter(has_kind)
            .map(|raw| Attribute(raw, PhantomData))
    }

    /// The attribute of this kind at an index, counted as for `function_attributes`.
    pub fn call_attribute(self, index: u32, kind: u32) -> Option<Attribute<'m>> {
        let raw = ffi!(LLVMGetCallSiteEnumAttribute(self.0, index, kind));
        (!raw.is_null()).then_some(Attribute(raw, PhantomData))
    }

    /// The exact bits of a float constant.
    pub fn float_bits(self, same_width: Ty) -> u64 {
        val(ffi!(LLVMConstBitCast(self.0, same_width.0))).int_bits()
    }

    /// Of a constant data array or vector.
    pub fn constant_bytes(self) -> &'m [u8] {
        let mut len = 0;
        let start = ffi!(LLVMGetAsString(self.0, &mut len));
        borrowed(start, len)
    }

    /// Of an instruction; none if it is of a kind that has no such flags.
    pub fn fast_math_flags(self) -> u32 {
        if truth(ffi!(LLVMCanValueUseFastMathFlags(self.0))) {
            ffi!(LLVMGetFastMathFlags(self.0))
        } else {
            0
        }
    }

    /// Of an `extractvalue` or `insertvalue`.
    pub fn member_indices(self) -> &'m [u32] {
        ffi!(std::slice::from_raw_parts(
            LLVMGetIndices(self.0),
            LLVMGetNumIndices(self.0) as usize
        ))
    }

    pub fn set_call_convention(self, convention: u32) {
        ffi!(LLVMSetInstructionCallConv(self.0, convention));
    }

    /// Of an instruction.
    pub fn source_file(self) -> &'m [u8] {
        let mut len = 0;
        let start = ffi!(LLVMGetDebugLocFilename(self.0, &mut len));
        borrowed(start, len as usize)
    }

    /// The text of a metadata string; none for any other value.
    pub fn metadata_text(self) -> Option<&'m [u8]> {
        let mut len = 0;
        let start = ffi!(LLVMGetMDString(self.0, &mut len));
        (!start.is_null()).then(|| borrowed(start, len as usize))
    }

    /// The operands of a metadata node; none for any other value.
    pub fn metadata_operands(self) -> Option<Vec<Option<Self>>> {
        Self::new(ffi!(LLVMIsAMDNode(self.0)))?;
        let mut operands =
            vec![std::ptr::null_mut(); ffi!(LLVMGetMDNodeNumOperands(self.0)) as usize];
        ffi!(LLVMGetMDNodeOperands(self.0, operands.as_mut_ptr()));
        Some(operands.into_iter().map(Self::new).collect())
    }
}

impl<'m> Attribute<'m> {
    accessors! {
        kind() -> u32 = LLVMGetEnumAttributeKind;
        /// Of an attribute that has a number.
        number() -> u64 = LLVMGetEnumAttributeValue;
        /// Of an attribute that has a type.
        ty() -> Option<Ty<'m>> = LLVMGetTypeAttributeValue => |raw: LLVMTypeRef| (!raw.is_null()).then(|| ty(raw));
    }
}
