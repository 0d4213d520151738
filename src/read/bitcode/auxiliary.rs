//! Copies all attributes and metadata of functions and variables, for `--spirv-preserve-auxdata`.
//!
//! They stand among the symbol's attachments, under `Attachments::ALL_ATTRIBUTES` and `ALL_METADATA`.

use hashbrown::HashMap;

use super::Reader;
use super::attributes::{Attribute, FUNCTION_OWNER, for_each_attribute};
use super::codes::block;
use super::container::{Fields, text};
use super::metadata::{Content, Node};
use super::outline::Outline;
use crate::error::Result;
use crate::ir::{Attachments, Metadata, Name, Site};
use crate::read::types::identifier;
use crate::warning::Warning;

/// LLVM's attributes of functions that take no argument. Those that take one do not survive as text.
const FLAGS: [(u64, &str); 28] = [
    (2, "alwaysinline"),
    (4, "inlinehint"),
    (6, "minsize"),
    (10, "nobuiltin"),
    (12, "noduplicate"),
    (14, "noinline"),
    (17, "noreturn"),
    (18, "nounwind"),
    (19, "optsize"),
    (30, "sanitize_address"),
    (31, "sanitize_thread"),
    (32, "sanitize_memory"),
    (36, "cold"),
    (37, "optnone"),
    (43, "convergent"),
    (48, "norecurse"),
    (53, "speculatable"),
    (54, "strictfp"),
    (61, "willreturn"),
    (62, "nofree"),
    (63, "nosync"),
    (66, "nomerge"),
    (67, "null_pointer_is_valid"),
    (70, "mustprogress"),
    (71, "nocallback"),
    (72, "hot"),
    (78, "disable_sanitizer_instrumentation"),
    (88, "optdebug"),
];

/// SPIR-V has forms of its own for these.
const TRANSLATED: [&[u8]; 4] = [
    b"dbg",
    b"spirv.Decorations",
    b"spirv.ParameterDecorations",
    b"vec_type_hint",
];

/// DPC++ lists pairs of a name and a number here, and takes the numbers alone too.
const ASPECTS: &[u8] = b"sycl_used_aspects";

/// The names that a file gives by number.
pub struct Names {
    kinds: HashMap<u64, Name>,
    /// The group that is about the symbol as a whole.
    group_of_list: Vec<Option<u64>>,
    /// Each attribute's name, and its value if it has one.
    groups: HashMap<u64, Vec<Vec<Name>>>,
}

impl Names {
    pub fn read(outline: &Outline) -> Result<Self> {
        let mut kinds = HashMap::new();
        outline.for_each_record(block::METADATA_KINDS, |_, fields| {
            if let [number, spelled @ ..] = fields {
                kinds.insert(*number, text(spelled).into());
            }
            Ok(())
        })?;
        let mut groups = HashMap::new();
        outline.for_each_record(block::ATTRIBUTE_GROUPS, |_, fields| {
            let mut fields = Fields(fields);
            let (number, owner) = (fields.take()?, fields.take()?);
            if owner as u32 == FUNCTION_OWNER {
                groups.insert(number, spelled_attributes(fields)?);
            }
            Ok(())
        })?;
        let mut group_of_list = vec![None];
        outline.for_each_record(block::ATTRIBUTE_LISTS, |_, numbers| {
            let own = numbers.iter().find(|&number| groups.contains_key(number));
            group_of_list.push(own.copied());
            Ok(())
        })?;
        Ok(Self {
            kinds,
            group_of_list,
            groups,
        })
    }

    fn attributes(&self, list: u64) -> Option<&[Vec<Name>]> {
        let group = (*self.group_of_list.get(usize::try_from(list).ok()?)?)?;
        Some(&self.groups[&group])
    }
}

fn spelled_attributes(fields: Fields) -> Result<Vec<Vec<Name>>> {
    let mut all = Vec::new();
    for_each_attribute(fields, |attribute| {
        match attribute {
            Attribute::Text(key, []) => all.push(vec![text(key).into()]),
            Attribute::Text(key, value) => all.push(vec![text(key).into(), text(value).into()]),
            Attribute::Numbered(kind, _) => {
                let flag = FLAGS.iter().find(|&&(number, _)| number == kind);
                all.extend(flag.map(|(_, name)| vec![name.as_bytes().into()]));
            }
        }
        Ok(())
    })?;
    Ok(all)
}

impl<'r> Reader<'r> {
    /// Runs after the last body, which sets a function's other attachments.
    pub(super) fn copy_all_attributes(&mut self) -> Result<()> {
        let Some(names) = self.auxiliary else {
            return Ok(());
        };
        for (site, list) in self.symbols.attribute_lists() {
            let mut entries = Vec::new();
            for words in names.attributes(list).unwrap_or_default() {
                self.allowance.spend::<Metadata>(1 + words.len())?;
                let copy = |word: &Name| Metadata::Text(self.allowance.copy(word));
                entries.push(Metadata::Node(words.iter().map(copy).collect()));
            }
            let attachments = self.module.metadata_mut(site);
            let entries = Metadata::Node(entries);
            attachments.0.push((Attachments::ALL_ATTRIBUTES, entries));
        }
        Ok(())
    }

    /// Takes pairs of a kind and a node.
    pub(super) fn all_metadata(&mut self, site: Site, pairs: &[[u64; 2]]) -> Option<Metadata> {
        let names = self.auxiliary?;
        let mut entries = Vec::new();
        for [kind, number] in pairs {
            let Some(name) = names.kinds.get(kind) else {
                continue;
            };
            if TRANSLATED.contains(&&**name) {
                continue;
            }
            match self.flat_entry(name, *number) {
                Some(entry) => entries.push(entry),
                None => {
                    let message = format!(
                        "!{} is not preserved, since NonSemantic.AuxData holds only strings and integers",
                        identifier(name)
                    );
                    self.module.warnings.add(Warning::new(message).at(site));
                }
            }
        }
        Some(Metadata::Node(entries))
    }

    fn flat_entry(&mut self, name: &[u8], number: u64) -> Option<Metadata> {
        let fields = self.graph.node(number)?.tuple()?;
        if !self.allowance.grants::<Metadata>(1 + fields.len()) {
            return None;
        }
        let mut entry = vec![Metadata::Text(self.allowance.copy(name))];
        for &field in fields {
            let mut operand = self.graph.optional(field)?;
            if name == ASPECTS && operand.tuple().is_some() {
                operand = self.graph.child(operand, 1)?;
            }
            entry.push(self.flat_operand(operand)?);
        }
        Some(Metadata::Node(entry))
    }

    /// An address would make its symbol a used one, and so change the ids that `places` counts on.
    fn flat_operand(&mut self, operand: Node<'r>) -> Option<Metadata> {
        match operand.content() {
            Content::Text(text) => Some(Metadata::Text(self.allowance.copy(text))),
            Content::Value {
                number,
                integer: Some(_),
            } => {
                let value = self.optional_constant(number)?;
                let ty = self.module.constants.type_of(value.as_constant()?);
                let is_legal = matches!(self.module.types.bits(ty), 1 | 8 | 16 | 32 | 64);
                is_legal.then_some(Metadata::Constant(value))
            }
            _ => None,
        }
    }
}
