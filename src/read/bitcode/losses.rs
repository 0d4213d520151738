//! Warns of attributes, metadata and debug info that the module will not carry, and that are more than hints.

use super::Reader;
use super::attributes::Group;
use super::container::spells;
use super::metadata::Kind;
use crate::ir::Site;
use crate::warning::Warning;

/// The field of a `DICompileUnit` or `DIFile`.
const UNIT_FILE: usize = 2;
const UNIT_MACROS: usize = 15;
const FILE_SOURCE: usize = 5;

/// An attribute that we cannot pass on.
#[derive(Clone, Copy)]
pub enum LostAttribute {
    /// `"VCFunction"` and its relatives.
    VectorCompute,
    CorrectlyRounded,
    ValidNull,
}

impl LostAttribute {
    pub fn of_text(key: &[u64], value: &[u64]) -> Option<Self> {
        if key.get(..2).is_some_and(|start| spells(start, "VC")) {
            return Some(Self::VectorCompute);
        }
        let is_set = spells(key, "correctly-rounded-divide-sqrt-fp-math") && spells(value, "true");
        is_set.then_some(Self::CorrectlyRounded)
    }

    fn warning(self) -> Warning {
        match self {
            Self::VectorCompute => Warning::new(
                "the \"VC\" attributes are dropped: llvm2spv does not write SPV_INTEL_vector_compute",
            ),
            Self::CorrectlyRounded => {
                Warning::new("the attribute \"correctly-rounded-divide-sqrt-fp-math\" is dropped")
                    .with_help("build the program with -cl-fp32-correctly-rounded-divide-sqrt")
            }
            Self::ValidNull => Warning::new(
                "the attribute `null_pointer_is_valid` is dropped, so a driver may take an access through null for unreachable",
            ),
        }
    }
}

impl Reader<'_> {
    /// Runs when it is known which symbols stay.
    pub(super) fn warn_of_losses(&mut self) {
        let warnings = &mut self.module.warnings;
        if self.attributes.has_losses() {
            for (site, list) in self.symbols.attribute_lists() {
                let groups = self.attributes.list(list);
                if !self.allowance.grants::<Group>(groups.len()) {
                    break;
                }
                let lost = groups.iter().filter_map(|group| group.lost);
                warnings.extend(lost.map(|attribute| attribute.warning().at(site)));
            }
        }
        if let Some(global) = self.symbols.first_thread_local() {
            let message = "`thread_local` is dropped, so work-items share the variable";
            warnings.add(Warning::new(message).at(Site::Global(global)));
        }
        let units = self.graph.named("llvm.dbg.cu").unwrap_or_default();
        for &number in units {
            let Some(unit) = self.graph.node(number) else {
                continue;
            };
            if !self.graph.list(unit, UNIT_MACROS).is_empty() {
                self.warn_of_debug_info("macros are left out of the debug info", None);
            }
            if let Some(file) = self.graph.child(unit, UNIT_FILE)
                && !self.graph.text(file, FILE_SOURCE).is_empty()
            {
                self.warn_of_debug_info("embedded source is left out of the debug info", None);
            }
        }
    }

    #[cold]
    pub(super) fn warn_of_debug_info(&mut self, message: &str, site: Option<Site>) {
        if !self.options.strip_debug {
            let warning = site.into_iter().fold(Warning::new(message), Warning::at);
            self.module.warnings.add(warning);
        }
    }

    /// Takes an attachment of a symbol.
    pub(super) fn warn_of_attachment(&mut self, site: Site, name: &str, kind: Kind, number: u64) {
        let extension = match kind {
            Kind::Unsupported(extension) => extension,
            Kind::BufferLocations if self.names_a_location(number) => "fpga_buffer_location",
            _ => return,
        };
        let message =
            format!("!{name} is dropped: llvm2spv does not write it as SPV_INTEL_{extension}");
        self.module.warnings.add(Warning::new(message).at(site));
    }

    /// DPC++ gives each parameter a location, which is -1 unless the source states one.
    fn names_a_location(&self, number: u64) -> bool {
        let list = self
            .graph
            .node(number)
            .and_then(|node| node.tuple())
            .unwrap_or_default();
        let mut locations = self.graph.present(list);
        self.allowance.grants::<u64>(list.len())
            && locations.any(|location| location.count().is_some())
    }
}
