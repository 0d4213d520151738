//! Builds `ir` from the bitcode of LLVM 14 to 23. `docs/bitcode.md` gives the rules.
//!
//! The file is outlined first. Types and constants are converted when something needs them, so what nothing uses may
//! be of any kind. Nothing here trusts the input: every number is checked before it indexes, recursion ends at
//! `limits::NESTING`, and what a short record can make us copy is paid for from an `Allowance`.

mod addresses;
mod age;
mod allowance;
mod annotations;
mod attributes;
mod auxiliary;
mod codes;
mod constants;
mod container;
mod debug;
mod function;
mod instruction;
mod intrinsics;
mod losses;
mod metadata;
mod operators;
mod outline;
mod places;
mod records;
mod shares;
mod symbols;
mod type_table;

use std::ops::Range;

use super::data_layout::DataLayout;
use super::declared::Declarations;
use super::target::Target;
use super::types::{Converter, Node, NodeId, Nodes};
use crate::error::{Error, ErrorKind, Result};
use crate::ir::{CastOp, FunctionId, Module, Site, SyncScope, TypeId, Value};
use crate::options::Options;
pub use age::too_old;
use allowance::Allowance;
use attributes::AttributeLists;
use container::Block;
pub use outline::is_bitcode;
use outline::{Outline, Producer};
pub use places::places;
pub use records::count_records;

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
    options: &'r Options,
    /// Whether the output may have them.
    reads_alias_scopes: bool,
    outline: &'r Outline<'r>,
    allowance: &'r Allowance,
    attributes: &'r AttributeLists,
    auxiliary: Option<&'r auxiliary::Names>,
    sync_scopes: Vec<SyncScope>,
    converter: Converter<'r>,
    has_byte_types: bool,
    symbols: symbols::Table<'r>,
    constants: constants::Table,
    graph: metadata::Graph<'r>,
    debug: debug::State<'r>,
    module: Module,
}

/// What all threads that read one file share.
struct File<'a> {
    options: &'a Options,
    input_len: usize,
    outline: Outline<'a>,
    target: Target,
    data_layout: DataLayout,
    nodes: Nodes<'a>,
    attributes: AttributeLists,
    /// Present if auxiliary data is to be kept.
    auxiliary: Option<auxiliary::Names>,
}

/// `dropped` is what the input said about pointees before LLVM rewrote it.
pub fn read(input: &[u8], dropped: Option<&Declarations>, options: &Options) -> Result<Module> {
    let outcome = File::open(input, options).and_then(|file| {
        file.with_reader(|mut reader| {
            reader.contents(&file, options.threads)?;
            reader.finish(dropped)
        })
    });
    outcome.map_err(|error| blame_newer_producer(input, error))
}

/// Reads only the functions with the chosen names, and those that they refer to.
pub fn functions(input: &[u8], is_chosen: impl Fn(&[u8]) -> bool) -> Result<Module> {
    File::open(input, &Options::new())?.with_reader(|mut reader| {
        reader.module_level()?;
        reader.symbols.need_only(is_chosen);
        let mut scratch = function::Scratch::default();
        let mut unread = reader.definitions(0..usize::MAX);
        while let Some(next) = (unread.iter()).position(|&(id, _)| reader.symbols.is_needed(id)) {
            let (id, block) = unread.swap_remove(next);
            reader.body(id, block, &mut scratch)?;
        }
        reader.leave_function();
        reader.finish(None)
    })
}

impl<'a> File<'a> {
    fn open(input: &'a [u8], options: &'a Options) -> Result<Self> {
        let outline = Outline::read(input)?;
        let target = Target::parse(&outline.triple)?;
        let data_layout = DataLayout::parse(&outline.data_layout, &target)?;
        if outline.has_assembly {
            return Err(Error::unsupported("SPIR-V has no module-level assembly"));
        }
        Ok(Self {
            options,
            input_len: input.len(),
            nodes: type_table::read(&outline)?,
            attributes: AttributeLists::read(&outline)?,
            auxiliary: options
                .preserves_auxiliary_data
                .then(|| auxiliary::Names::read(&outline))
                .transpose()?,
            outline,
            target,
            data_layout,
        })
    }

    fn with_reader<T>(&self, work: impl FnOnce(Reader) -> Result<T>) -> Result<T> {
        let outline = &self.outline;
        let allowance = Allowance::for_input(self.input_len);
        let arenas = metadata::Arenas::default();
        let mut module = Module::new(self.target.pointer_bits);
        module.version_ceiling = self.target.version_ceiling;
        module.has_bfloat = self
            .nodes
            .values()
            .any(|node| *node == Node::Float(TypeId::BF16));
        let outcome = work(Reader {
            options: self.options,
            reads_alias_scopes: !self.options.target().runs_shaders()
                && self
                    .options
                    .allowed_extensions()
                    .contains("SPV_INTEL_memory_access_aliasing"),
            outline,
            allowance: &allowance,
            attributes: &self.attributes,
            auxiliary: self.auxiliary.as_ref(),
            sync_scopes: operators::sync_scopes(outline)?,
            converter: Converter::new(&self.nodes, &self.data_layout),
            has_byte_types: self
                .nodes
                .values()
                .any(|node| matches!(node, Node::Bytes(_))),
            symbols: symbols::Table::default(),
            constants: constants::Table::default(),
            graph: metadata::Graph::new(outline, &arenas)?,
            debug: debug::State::default(),
            module,
        });
        outcome.map_err(|error| outline.module.locate(error))
    }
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

impl<'r> Reader<'r> {
    /// Reads all that the bodies refer to.
    fn module_level(&mut self) -> Result<()> {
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
        Ok(())
    }

    /// Reads the bodies at these positions among those of the file.
    fn bodies(&mut self, positions: Range<usize>) -> Result<()> {
        let mut scratch = function::Scratch::default();
        for (id, block) in self.definitions(positions) {
            self.body(id, block, &mut scratch)
                .map_err(|error| error.at(Site::Function(id, None)))?;
        }
        self.leave_function();
        self.allowance.check()
    }

    fn definitions(&self, positions: Range<usize>) -> Vec<(FunctionId, Block<'r>)> {
        let ids = self.module.functions.ids();
        let all = ids.filter_map(|id| Some((id, self.symbols.body(id)?)));
        all.take(positions.end).skip(positions.start).collect()
    }

    fn finish(mut self, dropped: Option<&Declarations>) -> Result<Module> {
        self.drop_unused_declarations();
        self.warn_of_losses();
        self.warn_of_symbol_annotations();
        self.copy_all_attributes()?;
        self.claim_declared_pointees(dropped);
        self.finish_debug_info();
        self.warn_of_pointer_widths();
        self.allowance.check()?;
        self.module.drop_unusable_record_operands();
        Ok(self.module)
    }

    fn warn_of_pointer_widths(&mut self) {
        let Converter {
            nodes, data_layout, ..
        } = self.converter;
        for node in nodes.values() {
            if let Node::Pointer { space, .. } = *node {
                self.module
                    .warnings
                    .extend(data_layout.width_warning(space));
            }
        }
    }

    /// Forgets the numbers that the latest function gave to constants and metadata.
    fn leave_function(&mut self) {
        self.constants.leave_function();
        self.graph.leave_function();
    }

    /// LLVM 23's byte types count as integers, so its bitcasts between them and pointers are conversions.
    #[inline]
    fn cast(&self, opcode: u64, from: TypeId, to: TypeId) -> Result<CastOp> {
        let (op, _) = operators::cast(opcode)?;
        if !self.has_byte_types || op != CastOp::Bitcast {
            return Ok(op);
        }
        let types = &self.module.types;
        let is_pointer = |ty| types.space(types.scalar(ty)).is_some();
        Ok(match (is_pointer(from), is_pointer(to)) {
            (true, false) => CastOp::PtrToInt,
            (false, true) => CastOp::IntToPtr,
            _ => op,
        })
    }

    #[inline]
    fn ty(&mut self, node: NodeId) -> Result<TypeId> {
        self.converter.ty(&mut self.module.types, node)
    }
}
