//! Copies global variables, aliases and the headers of functions.

use std::sync::LazyLock;

use super::Reader;
use super::constants::Converted;
use super::llvm::{LinkageKind, Mod, Val, attribute_kind};
use crate::error::{Error, Result};
use crate::ir::{
    Alias, Attachments, Attributes, CastOp, Constant, Function, FunctionId, Global, GlobalId,
    Linkage, Metadata, Name, Parameter, Site, Space,
};

pub const KERNEL_CONVENTION: u32 = 76;

/// The functions that get an id, in order. Unused declarations may have types that we refuse.
pub fn copied_functions(llvm: Mod<'_>) -> impl Iterator<Item = Val<'_>> {
    llvm.functions()
        .filter(|function| !function.is_declaration() || function.is_used())
}

/// The global variables that get an id, in order.
pub fn copied_globals(llvm: Mod<'_>) -> impl Iterator<Item = Val<'_>> {
    let is_note = |name: &[u8]| {
        matches!(
            name,
            b"llvm.used" | b"llvm.compiler.used" | b"llvm.global.annotations"
        )
    };
    llvm.globals().filter(move |global| {
        !is_note(global.name()) && (!global.is_declaration() || global.is_used())
    })
}

#[derive(Clone, Copy)]
enum Meaning {
    Flag(Attributes),
    /// A flag that comes with the type of the parameter's memory.
    Storage(Attributes),
    Captures,
    Align,
    Dereferenceable,
}

static MEANINGS: LazyLock<[(u32, Meaning); 12]> = LazyLock::new(|| {
    [
        ("zeroext", Meaning::Flag(Attributes::ZERO_EXTEND)),
        ("signext", Meaning::Flag(Attributes::SIGN_EXTEND)),
        ("noalias", Meaning::Flag(Attributes::NO_ALIAS)),
        ("readonly", Meaning::Flag(Attributes::READ_ONLY)),
        ("readnone", Meaning::Flag(Attributes::READ_NONE)),
        ("alwaysinline", Meaning::Flag(Attributes::ALWAYS_INLINE)),
        ("noinline", Meaning::Flag(Attributes::NO_INLINE)),
        ("byval", Meaning::Storage(Attributes::BY_VALUE)),
        ("sret", Meaning::Storage(Attributes::STRUCT_RETURN)),
        ("captures", Meaning::Captures),
        ("align", Meaning::Align),
        ("dereferenceable", Meaning::Dereferenceable),
    ]
    .map(|(name, meaning)| (attribute_kind(name), meaning))
});

impl<'m> Reader<'m> {
    /// Everything gets its id first, since initializers and metadata refer forward.
    pub(super) fn symbols(&mut self) -> Result<()> {
        for global in copied_globals(self.llvm) {
            let id = self.globals.push(global);
            self.declare_global(id)
                .map_err(|error| error.at(Site::Global(id)))?;
        }
        for function in copied_functions(self.llvm) {
            let id = self.functions.push(function);
            self.declare_function(id)
                .map_err(|error| error.at(Site::Function(id, None)))?;
        }
        for id in self.globals.ids() {
            self.module.globals[id].metadata = self.attachments(self.globals[id]);
            if let Some(initializer) = self.globals[id].global_initializer() {
                let initializer = self
                    .constant(initializer)
                    .map_err(|error| error.at(Site::Global(id)))?;
                self.module.globals[id].initializer = Some(initializer.value);
            }
        }
        for id in self.functions.ids() {
            self.module.functions[id].metadata = self.attachments(self.functions[id]);
            self.name_parameters(id);
        }
        for alias in self
            .llvm
            .aliases()
            .filter(|&alias| linkage(alias).is_public())
        {
            let target = self.constant(alias)?.value;
            self.module.aliases.push(Alias {
                name: alias.name().into(),
                target,
            });
        }
        Ok(())
    }

    fn declare_global(&mut self, id: GlobalId) -> Result<()> {
        let global = self.globals[id];
        let address = self.type_of(global)?;
        let storage = self.ty(global.value_type())?;
        let space = self
            .module
            .types
            .space(address)
            .ok_or_else(|| Error::invalid("a variable's address is no pointer"))?;
        // A generic address points into some other space, and a variable's can only be the global one.
        let is_generic = space == Space::Generic;
        self.module.globals.push(Global {
            name: global.name().into(),
            storage,
            space: if is_generic { Space::Global } else { space },
            initializer: None,
            linkage: linkage(global),
            read_only: global.global_is_constant(),
            align: global.alignment(),
            metadata: Attachments::default(),
            decorations: Vec::new(),
        });
        let own = self.module.address_of_global(id);
        let converted = if is_generic {
            Converted::computed(
                self.module
                    .constants
                    .intern(address, Constant::Cast(CastOp::Space, own)),
            )
        } else {
            Converted::plain(own)
        };
        self.constants.insert(global, converted);
        Ok(())
    }

    fn declare_function(&mut self, id: FunctionId) -> Result<()> {
        let source = self.functions[id];
        let signature = self.signature(source.value_type())?;
        let mut function = Function::new(source.name().into(), signature, &self.module.types);
        function.linkage = linkage(source);
        function.is_kernel = source.function_convention() == KERNEL_CONVENTION;
        let extension = self.attributes(source, 0)?.attributes
            & (Attributes::ZERO_EXTEND | Attributes::SIGN_EXTEND);
        function.attributes = self.attributes(source, u32::MAX)?.attributes | extension;
        for (index, parameter) in (1..).zip(&mut function.parameters) {
            *parameter = self.attributes(source, index)?;
        }
        self.module.functions.push(function);
        let address = self.type_of(source)?;
        self.constants.insert(
            source,
            Converted::plain(
                self.module
                    .constants
                    .intern(address, Constant::Function(id)),
            ),
        );
        Ok(())
    }

    fn attributes(&mut self, function: Val<'m>, index: u32) -> Result<Parameter> {
        let mut found = Parameter::default();
        for attribute in function.function_attributes(index) {
            let kind = attribute.kind();
            match MEANINGS
                .iter()
                .find(|(known, _)| *known == kind)
                .map(|&(_, meaning)| meaning)
            {
                Some(Meaning::Flag(flag)) => found.attributes |= flag,
                Some(Meaning::Storage(flag)) => {
                    found.attributes |= flag;
                    found.storage = attribute.ty().map(|ty| self.ty(ty)).transpose()?;
                }
                Some(Meaning::Captures) => found
                    .attributes
                    .set(Attributes::NO_CAPTURE, attribute.number() == 0),
                Some(Meaning::Align) => found.align = attribute.number() as u32,
                Some(Meaning::Dereferenceable) => found.dereferenceable = attribute.number(),
                None => {}
            }
        }
        Ok(found)
    }

    /// Hosts ask for the names of a kernel's parameters.
    fn name_parameters(&mut self, id: FunctionId) {
        let Function {
            is_kernel: true,
            parameters,
            metadata,
            ..
        } = &mut self.module.functions[id]
        else {
            return;
        };
        let names = metadata.get("kernel_arg_name").unwrap_or_default();
        for (index, parameter) in parameters.iter_mut().enumerate() {
            let stated = names.get(index).and_then(Metadata::as_text);
            parameter.name = Name::from(
                stated.unwrap_or(self.functions[id].function_parameter(index as u32).name()),
            );
        }
    }
}

fn linkage(symbol: Val) -> Linkage {
    use LinkageKind::*;
    match symbol.linkage() {
        // Other modules cannot refer to what has no name.
        _ if symbol.name().is_empty() => Linkage::Internal,
        LLVMInternalLinkage | LLVMPrivateLinkage | LLVMAppendingLinkage => Linkage::Internal,
        LLVMLinkOnceODRLinkage => Linkage::OnceOdr,
        LLVMWeakODRLinkage => Linkage::WeakOdr,
        LLVMLinkOnceAnyLinkage => Linkage::Discardable,
        LLVMAvailableExternallyLinkage => Linkage::AvailableExternally,
        LLVMWeakAnyLinkage => Linkage::Weak,
        LLVMCommonLinkage => Linkage::Common,
        LLVMExternalWeakLinkage => Linkage::ExternWeak,
        _ => Linkage::External,
    }
}
