//! Copies what the source declares: units, functions and variables. Types have a file of their own.
//!
//! An entity gets its id when it is first mentioned and is filled in later, so nothing recurses.

use super::{Copier, PAIR_VARIABLE, traits};
use crate::ir::Name;
use crate::ir::debug::{Entity, EntityId, FileId, Kind, Language, Traits};
use crate::read::bitcode::codes::metadata as code;
use crate::read::bitcode::metadata::{Memo, Node};

/// The fields of each kind of record, other than those in its `Heading`.
mod field {
    pub const FILE_NAME: usize = 1;
    pub const FILE_DIRECTORY: usize = 2;

    pub const UNIT_LANGUAGE: usize = 1;
    pub const UNIT_FILE: usize = 2;
    pub const UNIT_EMISSION: usize = 8;
    pub const UNIT_ENUMS: usize = 9;
    pub const UNIT_TYPES: usize = 10;
    pub const UNIT_GLOBALS: usize = 12;

    pub const LINKAGE_NAME: usize = 3;
    pub const FUNCTION_TYPE: usize = 6;
    pub const FUNCTION_BODY_LINE: usize = 7;
    pub const FUNCTION_FLAGS: usize = 9;
    pub const FUNCTION_UNIT: usize = 12;
    pub const FUNCTION_VARIABLES: usize = 15;

    pub const BLOCK_COLUMN: usize = 4;

    pub const LOCAL_TYPE: usize = 5;
    pub const LOCAL_ARGUMENT: usize = 6;

    pub const GLOBAL_TYPE: usize = 6;
    pub const GLOBAL_IS_LOCAL: usize = 7;
    pub const GLOBAL_IS_DEFINITION: usize = 8;
}

/// DWARF's numbers for C++ and its dialects: as `DW_LANG`, and as `DW_LNAME`, which the top bit marks.
const CPP_LANGUAGES: [u64; 10] = [0x04, 0x11, 0x19, 0x1A, 0x21, 0x2A, 0x2B, 0x37, 0x38, 0x39];
const CPP_LANGUAGE_NAMES: [u64; 5] = [0x04, 0x12, 0x23, 0x24, 0x25];
const IS_LANGUAGE_NAME: u64 = 1 << 63;

/// Where a kind of record has the fields that all entities share.
pub struct Heading {
    pub name: usize,
    pub file: usize,
    pub line: usize,
    pub scope: usize,
    pub flags: usize,
}

/// The position of a field that the record lacks, and that so reads as 0.
const NONE: usize = usize::MAX;

impl Heading {
    pub fn of(code: u64) -> Self {
        let [name, file, line, scope, flags] = match code {
            code::FUNCTION => [2, 4, 5, 1, 11],
            code::BLOCK => [NONE, 2, 3, 1, NONE],
            code::BLOCK_IN_FILE => [NONE, 2, NONE, 1, NONE],
            code::NAMESPACE => [2, NONE, NONE, 1, NONE],
            code::MODULE => [3, 1, 7, 2, NONE],
            code::LOCAL => [2, 3, 4, 1, 7],
            code::GLOBAL => [2, 4, 5, 1, NONE],
            code::BASIC_TYPE => [2, NONE, NONE, NONE, 6],
            code::DERIVED_TYPE | code::COMPOSITE_TYPE => [2, 3, 4, 5, 10],
            code::SIGNATURE => [NONE, NONE, NONE, NONE, 1],
            _ => [NONE; 5],
        };
        Self {
            name,
            file,
            line,
            scope,
            flags,
        }
    }
}

impl<'r> Copier<'_, 'r> {
    /// The entity for a node, complete with all that it refers to.
    pub(super) fn entity(&mut self, node: Node<'r>) -> EntityId {
        let id = self.mention(node);
        while let Some((node, id)) = self.state.unfilled.pop() {
            self.state.info.entities[id] = self.contents(node, id);
        }
        id
    }

    pub(super) fn mention(&mut self, node: Node<'r>) -> EntityId {
        if let Some(known) = node.entity().get() {
            return known;
        }
        let id = self.state.info.entities.push(Entity::default());
        node.entity().set(Some(id));
        self.state.unfilled.push((node, id));
        id
    }

    pub(super) fn reference(&mut self, owner: Node<'r>, field: usize) -> Option<EntityId> {
        Some(self.mention(self.graph.child(owner, field)?))
    }

    pub(super) fn name(&self, owner: Node<'r>, field: usize) -> Name {
        self.allowance.copy(self.graph.text(owner, field))
    }

    /// The operands of a tuple, for each of which a `T` is made. Many nodes can share one tuple.
    pub(super) fn list<T>(&self, owner: Node<'r>, field: usize) -> &'r [u64] {
        let operands = self.graph.list(owner, field);
        if self.allowance.grants::<T>(operands.len()) {
            operands
        } else {
            &[]
        }
    }

    fn mention_all(&mut self, owner: Node<'r>, field: usize) {
        for node in self.graph.present(self.list::<EntityId>(owner, field)) {
            self.mention(node);
        }
    }

    pub(super) fn file(&mut self, owner: Node<'r>, field: usize) -> Option<FileId> {
        let node = self.graph.child(owner, field)?;
        match node.memo().get() {
            Memo::File(known) => return Some(known),
            Memo::Unread if node.code() == code::FILE => {}
            _ => return None,
        }
        node.memo().set(Memo::Unusable);
        let path = path(
            &self.name(node, field::FILE_DIRECTORY),
            &self.name(node, field::FILE_NAME),
        )?;
        let files = &mut self.state.info.files;
        let id = *self
            .state
            .paths
            .entry(path)
            .or_insert_with_key(|path| files.push(path.clone()));
        node.memo().set(Memo::File(id));
        Some(id)
    }

    fn contents(&mut self, node: Node<'r>, id: EntityId) -> Entity {
        let heading = Heading::of(node.code());
        let mut traits = traits::common(node.field(heading.flags));
        let kind = match node.code() {
            code::UNIT => return self.unit(node, id),
            code::NAMESPACE | code::MODULE => Kind::Namespace,
            code::FUNCTION => {
                traits |= traits::of_function(node.field(field::FUNCTION_FLAGS));
                self.function(node)
            }
            code::BLOCK | code::BLOCK_IN_FILE => Kind::Block {
                column: node.small_field(field::BLOCK_COLUMN),
            },
            code::LOCAL => self.local(node),
            code::GLOBAL => {
                traits.set(Traits::LOCAL, node.field(field::GLOBAL_IS_LOCAL) != 0);
                traits.set(
                    Traits::DEFINITION,
                    node.field(field::GLOBAL_IS_DEFINITION) != 0,
                );
                self.global(node)
            }
            code::BASIC_TYPE => self.basic_type(node),
            code::DERIVED_TYPE => self.derived_type(node, &mut traits),
            code::COMPOSITE_TYPE => self.composite_type(node),
            code::SIGNATURE => self.signature(node),
            _ => return Entity::default(),
        };
        Entity {
            name: self.name(node, heading.name),
            file: self.file(node, heading.file),
            line: node.small_field(heading.line),
            parent: self.parent(node, heading.scope),
            traits,
            kind,
        }
    }

    /// A file as a scope only says that the entity stands at the top level.
    fn parent(&mut self, node: Node<'r>, field: usize) -> Option<EntityId> {
        match self.graph.child(node, field) {
            Some(scope) if scope.code() != code::FILE => Some(self.mention(scope)),
            _ if node.code() == code::FUNCTION => self.reference(node, field::FUNCTION_UNIT),
            _ => None,
        }
    }

    fn unit(&mut self, node: Node<'r>, id: EntityId) -> Entity {
        // Compilers that only report remarks keep locations, and ask that they not be written.
        if node.field(field::UNIT_EMISSION) != 0 {
            self.state.info.main_unit.get_or_insert(id);
        }
        self.mention_all(node, field::UNIT_ENUMS);
        self.mention_all(node, field::UNIT_TYPES);
        for pair in self
            .graph
            .present(self.list::<EntityId>(node, field::UNIT_GLOBALS))
        {
            self.reference(pair, PAIR_VARIABLE);
        }
        let number = node.field(field::UNIT_LANGUAGE);
        let is_cpp = CPP_LANGUAGES.contains(&number)
            || CPP_LANGUAGE_NAMES.contains(&(number ^ IS_LANGUAGE_NAME));
        let language = if is_cpp { Language::Cpp } else { Language::C };
        Entity {
            file: self.file(node, field::UNIT_FILE),
            kind: Kind::Unit { language },
            ..Entity::default()
        }
    }

    fn function(&mut self, node: Node<'r>) -> Kind {
        // These include the variables that were optimized away.
        self.mention_all(node, field::FUNCTION_VARIABLES);
        self.reference(node, field::FUNCTION_UNIT);
        Kind::Function {
            signature: self.reference(node, field::FUNCTION_TYPE),
            linkage_name: self.name(node, field::LINKAGE_NAME),
            body_line: node.small_field(field::FUNCTION_BODY_LINE),
        }
    }

    fn local(&mut self, node: Node<'r>) -> Kind {
        let position = node.small_field(field::LOCAL_ARGUMENT);
        Kind::Local {
            ty: self.reference(node, field::LOCAL_TYPE),
            argument: (position != 0).then_some(position),
        }
    }

    fn global(&mut self, node: Node<'r>) -> Kind {
        Kind::Global {
            ty: self.reference(node, field::GLOBAL_TYPE),
            linkage_name: self.name(node, field::LINKAGE_NAME),
            storage: None,
        }
    }

    /// The name of the file of the scope with this number, without its directory.
    pub fn file_name(&self, scope: u64) -> Option<&'r [u8]> {
        let scope = self.graph.node(scope)?;
        let file = self.graph.child(scope, Heading::of(scope.code()).file)?;
        Some(self.graph.text(file, field::FILE_NAME))
    }
}

fn path(directory: &[u8], name: &[u8]) -> Option<Name> {
    let separator: &[u8] = match (directory, name) {
        (_, []) => return None,
        ([], _) | (_, [b'/' | b'\\', ..] | [_, b':', b'/' | b'\\', ..]) => {
            return Some(name.into());
        }
        ([.., b'/' | b'\\'], _) => b"",
        _ => b"/",
    };
    Some([directory, separator, name].concat().into())
}
