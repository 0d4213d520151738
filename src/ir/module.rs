//! Functions, global variables and the module that holds them.

use hashbrown::HashMap;
use rspirv::spirv;
use smallvec::SmallVec;

use super::debug::DebugInfo;
use super::helpers::Helpers;
use super::interface::Interface;
use super::{
    Attachments, Body, Constant, ConstantId, Constants, Hints, IdVec, InstId, Op, Origin,
    SignatureId, Space, TypeId, Types, Value, define_id,
};
use crate::warning::Warnings;

define_id!(FunctionId);
define_id!(GlobalId);

/// LLVM's names are bytes, in no particular encoding.
pub type Name = Box<[u8]>;

/// Where in the input something stands.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Site {
    Global(GlobalId),
    /// A function, and an instruction of it if one is meant.
    Function(FunctionId, Option<Origin>),
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Linkage {
    #[default]
    Internal,
    /// Exported if defined here, and imported if not.
    External,
    /// Each module that uses it defines it, equivalently: `linkonce_odr`.
    OnceOdr,
    /// The same, but other modules may count on this definition: `weak_odr`.
    WeakOdr,
    /// A definition that other modules do not need from this one, and may override: `linkonce`.
    Discardable,
    /// A definition that another module may override: `weak`.
    Weak,
    /// A variable of zeros. Of those with one name the largest stays, unless a definition overrides them all.
    Common,
    /// A copy of another module's definition.
    AvailableExternally,
    /// A declaration whose address is null if no module defines it.
    ExternWeak,
}

impl Linkage {
    /// Whether other modules may count on a definition, so that it stays even if nothing here uses it.
    pub fn is_public(self) -> bool {
        matches!(
            self,
            Self::External | Self::WeakOdr | Self::Weak | Self::Common
        )
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Decoration {
    pub kind: spirv::Decoration,
    pub literals: SmallVec<[u32; 2]>,
}

impl Decoration {
    pub fn new(kind: spirv::Decoration, literals: &[u32]) -> Self {
        Self {
            kind,
            literals: literals.into(),
        }
    }
}

#[derive(Clone, Debug)]
pub struct Global {
    pub name: Name,
    pub storage: TypeId,
    pub space: Space,
    /// A declaration has none.
    pub initializer: Option<Value>,
    pub linkage: Linkage,
    pub read_only: bool,
    /// 0 if the input states none.
    pub align: u32,
    pub metadata: Attachments,
    pub decorations: Vec<Decoration>,
}

impl Global {
    /// Whether other modules or the host may use it.
    pub fn is_public_definition(&self) -> bool {
        let names_it = |each: &Decoration| each.kind == spirv::Decoration::HostAccessINTEL;
        self.initializer.is_some()
            && (self.linkage.is_public() || self.decorations.iter().any(names_it))
    }
}

bitflags::bitflags! {
/// LLVM's attributes of a function, parameter or result.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct Attributes: u16 {
        const ZERO_EXTEND = 1;
        const SIGN_EXTEND = 1 << 1;
        const BY_VALUE = 1 << 2;
        const STRUCT_RETURN = 1 << 3;
        const NO_ALIAS = 1 << 4;
        const NO_CAPTURE = 1 << 5;
        const READ_ONLY = 1 << 6;
        const READ_NONE = 1 << 7;
        const ALWAYS_INLINE = 1 << 8;
        const NO_INLINE = 1 << 9;
        /// On a parameter: no caller passes undef or poison.
        const NO_UNDEF = 1 << 10;
        /// `optnone`, which counts only beside `NO_INLINE`.
        const NO_OPTIMIZE = 1 << 11;
        /// `"referenced-indirectly"`.
        const CALLED_INDIRECTLY = 1 << 12;
        const OF_FUNCTION = Self::ALWAYS_INLINE.bits() | Self::NO_INLINE.bits()
            | Self::NO_OPTIMIZE.bits() | Self::CALLED_INDIRECTLY.bits();
        /// On a function of our own: no option lets its arithmetic be fused or regrouped.
        const STRICT_FLOATS = 1 << 15;
    }
}

#[derive(Clone, Debug, Default)]
pub struct Parameter {
    /// Read for kernels only.
    pub name: Name,
    pub attributes: Attributes,
    /// The type of a `byval` or `sret` parameter's memory.
    pub storage: Option<TypeId>,
    /// 0 if the input states none.
    pub align: u32,
    pub decorations: Vec<Decoration>,
}

#[derive(Clone, Debug)]
pub struct Function {
    pub name: Name,
    pub signature: SignatureId,
    pub linkage: Linkage,
    pub is_kernel: bool,
    /// Those of the function, and the extension of its result.
    pub attributes: Attributes,
    pub parameters: Vec<Parameter>,
    pub metadata: Attachments,
    pub decorations: Vec<Decoration>,
    /// With their literal operands.
    pub execution_modes: Vec<(spirv::ExecutionMode, Vec<u32>)>,
    pub body: Body,
}

impl Function {
    /// An internal function with no body yet.
    pub fn new(name: Name, signature: SignatureId, types: &Types) -> Self {
        Self {
            name,
            signature,
            linkage: Linkage::Internal,
            is_kernel: false,
            attributes: Attributes::empty(),
            parameters: vec![Parameter::default(); types[signature].parameters.len()],
            metadata: Attachments::default(),
            decorations: Vec::new(),
            execution_modes: Vec::new(),
            body: Body::default(),
        }
    }

    pub fn is_declaration(&self) -> bool {
        self.body.order.is_empty()
    }

    /// A kernel's parameter's entry in metadata such as `kernel_arg_type`.
    pub fn argument_text(&self, list: &str, index: usize) -> Option<&str> {
        str::from_utf8(self.metadata.get(list)?.get(index)?.as_text()?).ok()
    }

    /// Whether a kernel's parameter has a qualifier such as `volatile` in the source.
    pub fn has_qualifier(&self, index: usize, qualifier: &str) -> bool {
        self.argument_text("kernel_arg_type_qual", index)
            .is_some_and(|text| text.split(' ').any(|word| word == qualifier))
    }
}

/// A second, exported name. Uses of an alias are already replaced by its target.
#[derive(Clone, Debug)]
pub struct Alias {
    pub name: Name,
    pub target: Value,
}

/// Declarations, and internal variables, are emitted only if something refers to them.
#[derive(Clone, Debug)]
pub struct Module {
    pub types: Types,
    pub constants: Constants,
    pub globals: IdVec<GlobalId, Global>,
    pub functions: IdVec<FunctionId, Function>,
    pub aliases: Vec<Alias>,
    pub metadata: Attachments,
    /// The newest SPIR-V that the triple allows, as the minor number: 2 for `spirv64v1.2`.
    pub version_ceiling: Option<u8>,
    /// An LLVM with typed pointers wrote the input, and may have folded casts into its indices.
    pub had_typed_pointers: bool,
    /// The input names `bfloat`. Most modules do not, and are not searched for it.
    pub has_bfloat: bool,
    /// A function of the input may have code that only an exception reaches.
    pub has_landing_pads: bool,
    /// The operands of `OpSource`.
    pub source: Option<(spirv::SourceLanguage, u32)>,
    /// Texts that tools look for among the module's `OpString`s.
    pub strings: Vec<Name>,
    /// Empty but for a shader.
    pub interface: Interface,
    /// Present if the module takes the Vulkan memory model: the scope in which volatile accesses are coherent.
    pub coherence_scope: Option<Value>,
    pub hints: Hints,
    pub debug: DebugInfo,
    pub helpers: Helpers,
    pub warnings: Warnings,
    /// How many instructions rewrites have made, which is limited.
    pub added_instructions: usize,
}

impl Module {
    pub fn new(pointer_bits: u32) -> Self {
        Self {
            types: Types::new(pointer_bits),
            constants: Constants::default(),
            globals: IdVec::default(),
            functions: IdVec::default(),
            aliases: Vec::new(),
            metadata: Attachments::default(),
            version_ceiling: None,
            had_typed_pointers: false,
            has_bfloat: false,
            has_landing_pads: false,
            source: None,
            strings: Vec::new(),
            interface: Interface::default(),
            coherence_scope: None,
            hints: Hints::default(),
            debug: DebugInfo::default(),
            helpers: Helpers::default(),
            warnings: Warnings::default(),
            added_instructions: 0,
        }
    }

    pub fn metadata_mut(&mut self, symbol: Site) -> &mut Attachments {
        match symbol {
            Site::Global(id) => &mut self.globals[id].metadata,
            Site::Function(id, _) => &mut self.functions[id].metadata,
        }
    }

    pub fn is_generic_null(&self, value: Value) -> bool {
        value.as_constant().is_some_and(|id| {
            self.constants[id] == Constant::Null
                && self.types.space(self.constants.type_of(id)) == Some(Space::Generic)
        })
    }

    /// Whether an instruction has a pointer to memory that a kernel can write.
    pub fn has_writable_operand(&self, body: &Body, id: InstId) -> bool {
        body.operands(id).iter().any(|&operand| {
            let space = self.types.space(body.type_of(&self.constants, operand));
            space.is_some_and(|space| !matches!(space, Space::Constant | Space::Input))
        })
    }

    /// The new form of each constant that `replace` gives one for, and of each that holds such a constant.
    pub fn substitute_constants(
        &mut self,
        mut replace: impl FnMut(&mut Self, ConstantId) -> Option<Value>,
    ) -> HashMap<Value, Value> {
        let mut new_forms = HashMap::new();
        for id in self.constants.ids() {
            if let Some(new) = replace(self, id) {
                new_forms.insert(id.into(), new);
                continue;
            }
            let mut constant = self.constants[id].clone();
            for operand in constant.operands_mut() {
                *operand = new_forms.get(operand).copied().unwrap_or(*operand);
            }
            if constant != self.constants[id] {
                let ty = self.constants.type_of(id);
                new_forms.insert(id.into(), self.constants.intern(ty, constant));
            }
        }
        new_forms
    }

    /// For each function, whether anything but a direct call refers to it.
    pub fn functions_with_address_taken(&self) -> IdVec<FunctionId, bool> {
        let mut is_taken = IdVec::filled(self.functions.len(), false);
        let mut note = |value: Value| {
            if let Some(function) = self.constants.function(value) {
                is_taken[function] = true;
            }
        };
        for Function { body, .. } in self.functions.values() {
            for id in body.live() {
                let callee_count = usize::from(body[id].op == Op::Call);
                for &operand in &body.operands(id)[callee_count..] {
                    note(operand);
                }
            }
        }
        for id in self.constants.ids() {
            self.constants[id].operands().for_each(&mut note);
        }
        let globals = self.globals.values();
        globals
            .filter_map(|global| global.initializer)
            .for_each(note);
        is_taken
    }

    pub fn address_of_global(&mut self, global: GlobalId) -> Value {
        let ty = self.types.pointer(self.globals[global].space);
        self.constants.intern(ty, Constant::Global(global))
    }

    pub fn address_of_function(&mut self, function: FunctionId) -> Value {
        let ty = self.types.pointer(Space::Private);
        self.constants.intern(ty, Constant::Function(function))
    }
}
