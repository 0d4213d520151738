//! Builds `ir` from the bitcode of LLVM 14 to 23. `docs/bitcode.md` gives the rules.
//!
//! The file is outlined first. Types and constants are converted when something needs them, so what nothing uses may
//! be of any kind. Nothing here trusts the input: every number is checked before it indexes, recursion ends at
//! `limits::NESTING`, and what a short record can make us copy is paid for from an `Allowance`.

mod addresses;
mod age;
mod allowance;
mod attributes;
mod codes;
mod constants;
mod container;
mod debug;
mod function;
mod instruction;
mod intrinsics;
mod metadata;
mod operators;
mod outline;
mod places;
mod symbols;
mod type_table;

use super::data_layout::DataLayout;
use super::declared::Declarations;
use super::target::Target;
use super::types::{Converter, NodeId};
use crate::error::{Error, ErrorKind, Result};
use crate::ir::{Module, Site, SyncScope, TypeId, Value};
pub use age::too_old;
use allowance::Allowance;
use attributes::AttributeLists;
pub use outline::is_bitcode;
use outline::{Outline, Producer};
pub use places::places;

const OLDEST_LLVM: u32 = 14;
/// The newest major version of LLVM whose bitcode is known.
pub const NEWEST_LLVM: u32 = 23;

#[derive(Clone, Copy)]
struct Typed {
    value: Value,
    ty: TypeId,
}

/// The state of a reading, shared by the files of this folder.
struct Reader<'r> {
    outline: &'r Outline<'r>,
    allowance: &'r Allowance,
    attributes: &'r AttributeLists,
    sync_scopes: Vec<SyncScope>,
    converter: Converter<'r>,
    symbols: symbols::Table<'r>,
    constants: constants::Table,
    graph: metadata::Graph<'r>,
    debug: debug::State<'r>,
    module: Module,
}

/// `dropped` is what the input said about pointees before LLVM rewrote it.
pub fn read(input: &[u8], dropped: Option<&Declarations>) -> Result<Module> {
    let outcome = with_reader(input, |mut reader| {
        reader.contents()?;
        reader.finish(dropped)
    });
    outcome.map_err(|error| blame_newer_producer(input, error))
}

fn with_reader<T>(input: &[u8], work: impl FnOnce(Reader) -> Result<T>) -> Result<T> {
    let outline = Outline::read(input)?;
    let target = Target::parse(&outline.triple)?;
    let data_layout = DataLayout::parse(&outline.data_layout, &target)?;
    if outline.has_assembly {
        return Err(Error::unsupported("SPIR-V has no module-level assembly"));
    }
    let nodes = type_table::read(&outline)?;
    let allowance = Allowance::for_input(input.len());
    let arenas = metadata::Arenas::default();
    let mut module = Module::new(target.pointer_bits);
    module.version_ceiling = target.version_ceiling;
    let outcome = work(Reader {
        outline: &outline,
        allowance: &allowance,
        attributes: &AttributeLists::read(&outline)?,
        sync_scopes: operators::sync_scopes(&outline)?,
        converter: Converter::new(&nodes, &data_layout),
        symbols: symbols::Table::default(),
        constants: constants::Table::default(),
        graph: metadata::Graph::new(&outline, &arenas)?,
        debug: debug::State::default(),
        module,
    });
    outcome.map_err(|error| outline.module.locate(error))
}

/// What looks like damage in the bitcode of a newer LLVM is more likely a record that we do not know.
fn blame_newer_producer(input: &[u8], error: Error) -> Error {
    let version = Producer::of(input).ok().and_then(|name| name.version());
    match version {
        Some(theirs) if theirs > NEWEST_LLVM && error.kind() == ErrorKind::Invalid => {
            Error::unsupported(format!(
                "the bitcode is from LLVM {theirs}, and llvm2spv reads up to LLVM {NEWEST_LLVM} ({})",
                error.message()
            ))
            .with_help(format!("compile with clang {NEWEST_LLVM} or older"))
        }
        _ => error,
    }
}

impl Reader<'_> {
    /// Reads all that can fail at a site.
    fn contents(&mut self) -> Result<()> {
        self.declare_symbols()?;
        for block in self.outline.blocks(codes::block::CONSTANTS) {
            self.constants.read(block, &self.outline.abbreviations)?;
        }
        for block in self.outline.blocks(codes::block::METADATA) {
            self.read_metadata(block)?;
        }
        self.constants.end_module_level();
        self.graph.end_module_level();
        self.define_symbols()?;
        self.copy_named_metadata();
        let mut scratch = function::Scratch::default();
        for id in self.module.functions.ids() {
            if let Some(block) = self.symbols.body(id) {
                self.body(id, block, &mut scratch)
                    .map_err(|error| error.at(Site::Function(id, None)))?;
            }
        }
        self.leave_function();
        self.allowance.check()
    }

    fn finish(mut self, dropped: Option<&Declarations>) -> Result<Module> {
        self.drop_unused_declarations();
        self.claim_declared_pointees(dropped);
        self.finish_debug_info();
        self.allowance.check()?;
        self.module.drop_unusable_record_operands();
        Ok(self.module)
    }

    /// Forgets the numbers that the latest function gave to constants and metadata.
    fn leave_function(&mut self) {
        self.constants.leave_function();
        self.graph.leave_function();
    }

    #[inline]
    fn ty(&mut self, node: NodeId) -> Result<TypeId> {
        self.converter.ty(&mut self.module.types, node)
    }
}
