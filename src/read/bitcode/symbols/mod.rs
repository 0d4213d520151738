//! Global variables, aliases and the headers of functions.

mod headers;
mod unused;

use hashbrown::HashSet;

use super::Reader;
use super::annotations;
use super::attributes::alignment;
use super::codes::module as code;
use super::constants::{Definition, Form, Parts};
use super::container::Block;
use super::instruction::Operand;
use super::intrinsics::Callee;
use super::outline::SymbolRecord;
use crate::error::{Error, Result};
use crate::ir::{
    Alias, Attachments, CastOp, Constant, FunctionId, Global, GlobalId, IdVec, Linkage, Site,
    Space, Value,
};
use crate::read::declared::{self, Declarations, Listed};
use crate::read::types::{NodeId, identifier};

/// The flags of a variable. Its address space stands above them.
const READ_ONLY: u64 = 1;
pub const STATES_CONTENTS: u64 = 2;

/// The later fields of a symbol's record, counted after its name.
mod field {
    pub const THREAD_LOCAL: usize = 7;
    pub const VARIABLE_ATTRIBUTES: usize = 12;
    pub const FUNCTION_ATTRIBUTES: usize = 4;
    /// Names the function that would unwind this one.
    pub const PERSONALITY: usize = 14;
    pub const FUNCTION_SPACE: usize = 16;
}

/// Variables that speak to LLVM's own tools.
const NOTES: [&[u8]; 3] = [b"llvm.used", b"llvm.compiler.used", annotations::OF_SYMBOLS];

#[derive(Default)]
pub struct Table<'r> {
    /// By the number of their value.
    all: Vec<Symbol<'r>>,
    /// The number of each that is in the module.
    pub globals: IdVec<GlobalId, usize>,
    pub functions: IdVec<FunctionId, usize>,
}

struct Symbol<'r> {
    name: &'r [u8],
    record: &'r SymbolRecord,
    role: Role,
    body: Option<Block<'r>>,
    /// It is defined, or something refers to it.
    is_needed: bool,
}

enum Role {
    Global(GlobalId),
    Function(FunctionId, Callee),
    Alias,
    /// It is not in the module, and a use of it fails like this.
    Absent(Error),
}

impl<'r> Table<'r> {
    pub fn name(&self, number: usize) -> Option<&'r [u8]> {
        Some(self.all.get(number)?.name)
    }

    pub fn body(&self, id: FunctionId) -> Option<Block<'r>> {
        self.all[*self.functions.get(id)?].body
    }

    /// The type of a function, or of a variable's contents.
    pub fn declared_type(&self, number: usize) -> NodeId {
        NodeId::from_number(self.all[number].record.fields[0])
    }

    #[inline]
    pub fn callee(&self, number: u32) -> Callee {
        match self.all.get(number as usize) {
            Some(&Symbol {
                role: Role::Function(_, callee),
                ..
            }) => callee,
            _ => Callee::Plain,
        }
    }

    /// Each function and variable of the module, with the number of its list of attributes.
    pub fn attribute_lists(&self) -> impl Iterator<Item = (Site, u64)> {
        self.all.iter().filter_map(|symbol| match symbol.role {
            Role::Global(id) => Some((
                Site::Global(id),
                symbol.record.fields[field::VARIABLE_ATTRIBUTES],
            )),
            Role::Function(id, _) => Some((
                Site::Function(id, None),
                symbol.record.fields[field::FUNCTION_ATTRIBUTES],
            )),
            Role::Alias | Role::Absent(_) => None,
        })
    }

    /// The number of the constant that the variable with this name holds.
    pub fn initializer_of(&self, name: &[u8]) -> Option<u64> {
        self.all
            .iter()
            .find(|symbol| symbol.name == name)?
            .initializer()
    }

    pub fn first_thread_local(&self) -> Option<GlobalId> {
        let mut globals = self.globals.iter();
        let (id, _) = globals
            .find(|&(_, &number)| self.all[number].record.fields[field::THREAD_LOCAL] != 0)?;
        Some(id)
    }

    /// None for an alias, and for what is not in the module.
    pub fn site(&self, number: u64) -> Option<Site> {
        match self.all.get(usize::try_from(number).ok()?)?.role {
            Role::Global(id) => Some(Site::Global(id)),
            Role::Function(id, _) => Some(Site::Function(id, None)),
            Role::Alias | Role::Absent(_) => None,
        }
    }
}

impl Symbol<'_> {
    fn is_definition(&self) -> bool {
        let [_, _, third, ..] = self.record.fields;
        match self.record.code {
            code::VARIABLE => third != 0,
            code::FUNCTION => third == 0,
            _ => false,
        }
    }

    fn initializer(&self) -> Option<u64> {
        match (self.record.code, self.record.fields) {
            (code::VARIABLE, [_, _, successor, ..]) => successor.checked_sub(1),
            _ => None,
        }
    }

    fn linkage(&self) -> Linkage {
        match self.record.fields[3] {
            // Other modules cannot refer to what has no name.
            _ if self.name.is_empty() => Linkage::Internal,
            2 | 3 | 9 => Linkage::Internal,
            7 => Linkage::ExternWeak,
            8 => Linkage::Common,
            12 => Linkage::AvailableExternally,
            16 => Linkage::Weak,
            17 => Linkage::WeakOdr,
            18 => Linkage::Discardable,
            19 => Linkage::OnceOdr,
            _ => Linkage::External,
        }
    }
}

impl Reader<'_> {
    /// Everything gets its id first, since initializers and metadata refer forward.
    pub(super) fn declare_symbols(&mut self) -> Result<()> {
        let mut bodies = self.outline.bodies.iter().copied();
        let mut names = HashSet::with_capacity(self.outline.symbols.len());
        for (number, record) in self.outline.symbols.iter().enumerate() {
            let name = self.outline.name(record)?;
            self.allowance.spend::<u8>(name.len())?;
            if !name.is_empty() && !names.insert(name) {
                return Err(Error::damaged(format!(
                    "two symbols are named @{}",
                    identifier(name)
                )));
            }
            let mut symbol = Symbol {
                name,
                record,
                role: Role::Alias,
                body: None,
                is_needed: false,
            };
            symbol.is_needed = symbol.is_definition() && !NOTES.contains(&name);
            if record.code == code::FUNCTION && symbol.is_definition() {
                let missing = || Error::damaged("a function's body is missing");
                symbol.body = Some(bodies.next().ok_or_else(missing)?);
            }
            self.symbols.all.push(symbol);
            self.constants.push(Definition::Symbol);
            self.symbols.all[number].role = self.declare(number)?;
        }
        Ok(())
    }

    /// A declaration that we have to refuse does no harm until something uses it.
    fn declare(&mut self, number: usize) -> Result<Role> {
        let Symbol {
            name,
            record,
            is_needed,
            ..
        } = self.symbols.all[number];
        let role = match record.code {
            code::VARIABLE if !NOTES.contains(&name) => self.declare_global(number),
            code::FUNCTION => self.declare_function(number),
            code::ALIAS => Ok(Role::Alias),
            _ => Err(Error::unsupported("SPIR-V has no constant of this kind")),
        };
        let (role, site) = match (record.code, role) {
            (_, Err(error)) if !is_needed => {
                self.allowance.spend::<u8>(error.message().len())?;
                return Ok(Role::Absent(error));
            }
            (code::VARIABLE, role) => (role, Site::Global(self.symbols.globals.push(number))),
            (code::FUNCTION, role) => (
                role,
                Site::Function(self.symbols.functions.push(number), None),
            ),
            (_, role) => return role,
        };
        role.map_err(|error| error.at(site))
    }

    fn declare_global(&mut self, number: usize) -> Result<Role> {
        let symbol = &self.symbols.all[number];
        let [contents, flags, _, _, align, ..] = symbol.record.fields;
        let types = &mut self.module.types;
        let address = self.converter.pointer(types, flags >> 2)?;
        let contents = NodeId::from_number(contents);
        let storage = if symbol.is_definition() {
            self.converter.with_stride(types, contents)?.0
        } else {
            self.converter.ty(types, contents)?
        };
        let id = self.module.globals.push(Global {
            name: symbol.name.into(),
            storage,
            space: match types.space(address) {
                // A generic address points into some other space, and a variable's can only be the global one.
                Some(Space::Generic) | None => Space::Global,
                Some(space) => space,
            },
            initializer: None,
            linkage: symbol.linkage(),
            read_only: flags & READ_ONLY != 0,
            align: alignment(align)?,
            metadata: Attachments::default(),
            decorations: Vec::new(),
        });
        Ok(Role::Global(id))
    }

    /// Adds initializers, attachments and aliases, once constants and metadata have their numbers.
    pub(super) fn define_symbols(&mut self) -> Result<()> {
        self.copy_symbol_attachments();
        for id in self.module.globals.ids() {
            if let Some(number) = self.symbols.all[self.symbols.globals[id]].initializer() {
                let value = self.static_constant(number);
                let value = value.map_err(|error| error.at(Site::Global(id)))?;
                self.module.globals[id].initializer = Some(value);
            }
        }
        for number in 0..self.symbols.all.len() {
            let symbol = &self.symbols.all[number];
            if matches!(symbol.role, Role::Alias) && symbol.linkage().is_public() {
                let name = symbol.name.into();
                let target = self.static_constant(number as u64)?;
                self.module.aliases.push(Alias { name, target });
            }
        }
        Ok(())
    }

    pub(super) fn address_of_symbol(&mut self, number: usize, parts: &mut Parts) -> Result<Value> {
        let symbol = &mut self.symbols.all[number];
        symbol.is_needed = true;
        let fields = &symbol.record.fields;
        match symbol.role {
            Role::Global(id) => {
                let own = self.module.address_of_global(id);
                let stated = self
                    .converter
                    .pointer(&mut self.module.types, fields[1] >> 2)?;
                if self.module.types.space(stated) != Some(Space::Generic) {
                    return Ok(own);
                }
                parts.require(Form::Computed);
                Ok(self
                    .module
                    .constants
                    .intern(stated, Constant::Cast(CastOp::Space, own)))
            }
            Role::Function(id, _) => {
                let ty = self
                    .converter
                    .pointer(&mut self.module.types, fields[field::FUNCTION_SPACE])?;
                Ok(self.module.constants.intern(ty, Constant::Function(id)))
            }
            Role::Alias => Ok(self.part(Operand::absolute(fields[2]), parts)?.value),
            Role::Absent(ref error) => Err(error.clone()),
        }
    }

    pub(super) fn claim_declared_pointees(&mut self, dropped: Option<&Declarations>) {
        let with_code = |code| {
            self.symbols
                .all
                .iter()
                .filter(move |symbol| symbol.record.code == code)
        };
        let variables = with_code(code::VARIABLE).map(|symbol| match symbol.role {
            Role::Global(id) => symbol.listed(Some(id)),
            _ => symbol.listed(None),
        });
        let functions = with_code(code::FUNCTION).map(|symbol| match symbol.role {
            // The pointers of an intrinsic are bytes by convention, whatever they point to.
            Role::Function(id, _) if !symbol.name.starts_with(b"llvm.") => symbol.listed(Some(id)),
            _ => symbol.listed(None),
        });
        declared::add_claims(
            &mut self.module,
            &mut self.converter,
            variables,
            functions,
            dropped,
        );
    }
}

impl<'r> Symbol<'r> {
    fn listed<I>(&self, id: Option<I>) -> Listed<'r, I> {
        Listed {
            name: self.name,
            ty: NodeId::from_number(self.record.fields[0]),
            id,
        }
    }
}
