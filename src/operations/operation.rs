//! One row of the table.

use rspirv::spirv::Capability;

use super::Request;
use super::rules::Rule;
use super::signature::{Class, OperandType};
use super::spaces::Spaces;
use crate::error::Result;
use crate::ir::{Builder, Op, Value};
use crate::spirv::requirements::{Requirements, Version};

/// Writes instructions that have the meaning of a request.
type Expansion = fn(&mut Builder, &mut Requirements, Request) -> Result<Value>;
type CapabilityRule = fn(&Builder, &Request) -> Option<Capability>;

#[derive(Clone, Copy)]
pub struct Operation {
    /// The result, then the operands in SPIR-V's order. Optional ones may be missing from the end.
    pub signature: &'static [OperandType],
    /// What the generic type may be. None allows any type.
    pub class: Option<Class>,
    pub(super) rule: Option<Rule>,
    pub(super) spaces: Spaces,
    /// A capability brings its version or extension with it.
    pub capability: Option<Capability>,
    /// A further capability, which depends on the operands.
    pub(super) capability_rule: Option<CapabilityRule>,
    pub version: Option<Version>,
    /// Takes the operation's place where the options rule out its capabilities.
    pub fallback: Option<Expansion>,
    /// An equivalent that more drivers or versions have.
    pub(super) written_as: Option<Op>,
    /// Writes the operation, if that takes more than one instruction with the same operands.
    pub(super) quirk: Option<Expansion>,
}

/// An operation with this signature, which needs nothing.
pub(super) const fn takes(signature: &'static [OperandType]) -> Operation {
    Operation {
        signature,
        class: None,
        rule: None,
        spaces: Spaces::Any,
        capability: None,
        capability_rule: None,
        version: None,
        fallback: None,
        written_as: None,
        quirk: None,
    }
}

impl Operation {
    pub(super) const fn over(mut self, class: Class) -> Self {
        self.class = Some(class);
        self
    }

    pub(super) const fn provided(mut self, rule: Rule) -> Self {
        self.rule = Some(rule);
        self
    }

    pub(super) const fn accesses(mut self, spaces: Spaces) -> Self {
        self.spaces = spaces;
        self
    }

    pub(super) const fn needs(mut self, capability: Capability) -> Self {
        self.capability = Some(capability);
        self
    }

    pub(super) const fn needs_by(mut self, rule: CapabilityRule) -> Self {
        self.capability_rule = Some(rule);
        self
    }

    pub(super) const fn since(mut self, version: Version) -> Self {
        self.version = Some(version);
        self
    }

    pub(super) const fn otherwise(mut self, fallback: Expansion) -> Self {
        self.fallback = Some(fallback);
        self
    }

    pub(super) const fn written_as(mut self, op: Op) -> Self {
        self.written_as = Some(op);
        self
    }

    pub(super) const fn written_by(mut self, quirk: Expansion) -> Self {
        self.quirk = Some(quirk);
        self
    }
}
