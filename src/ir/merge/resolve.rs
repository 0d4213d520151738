//! Decides which function or variable of the inputs each public name stands for.

use hashbrown::HashMap;

use super::constructors;
use crate::error::{Error, Result};
use crate::ir::import::TypeIds;
use crate::ir::{
    CastOp, Constant, FunctionId, GlobalId, Linkage, Module, Signature, Space, Type, TypeId, Value,
};
use crate::kernel_names;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Item {
    Function(FunctionId),
    Global(GlobalId),
}

/// A function or variable of the input at this position, or an address so many bytes into the variable.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Symbol {
    pub input: usize,
    pub item: Item,
    pub bytes: i64,
}

/// A stronger definition overrides a weaker one. Of equals the first stays.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Strength {
    Declaration,
    Copy,
    Discardable,
    Weak,
    /// With its size.
    Common(u64),
    Strong,
}

/// A public name, as one input has it.
#[derive(Clone, Copy)]
struct Candidate<'m> {
    name: &'m [u8],
    symbol: Symbol,
    strength: Strength,
}

struct Resolver<'m> {
    inputs: &'m [Module],
    type_ids: &'m [TypeIds],
    strongest: HashMap<&'m [u8], Candidate<'m>>,
    /// The first declaration of each type, for the names that nothing defines.
    function_imports: HashMap<(&'m [u8], Signature), Symbol>,
    built_in_imports: HashMap<(&'m [u8], TypeId, Space), Symbol>,
}

/// Each function and variable of the inputs, in order, with what it stands for. That may be itself.
pub fn bindings(inputs: &[Module], type_ids: &[TypeIds]) -> Result<Vec<(Symbol, Symbol)>> {
    let mut resolver = Resolver {
        inputs,
        type_ids,
        strongest: HashMap::new(),
        function_imports: HashMap::new(),
        built_in_imports: HashMap::new(),
    };
    let symbols = symbols(inputs);
    for &symbol in &symbols {
        if let Some(candidate) = resolver.candidate(symbol) {
            resolver.consider(candidate)?;
        }
    }
    resolver.consider_aliases()?;
    let mut bindings = Vec::new();
    for symbol in symbols {
        bindings.push((symbol, resolver.bind(symbol)?));
    }
    Ok(bindings)
}

/// All functions and variables, in order.
fn symbols(inputs: &[Module]) -> Vec<Symbol> {
    let mut symbols = Vec::new();
    for (input, module) in inputs.iter().enumerate() {
        let functions = module.functions.ids().map(Item::Function);
        let is_ordinary = |&id: &GlobalId| !constructors::is_list(&module.globals[id]);
        let globals = module.globals.ids().filter(is_ordinary).map(Item::Global);
        symbols.extend(functions.chain(globals).map(|item| Symbol {
            input,
            item,
            bytes: 0,
        }));
    }
    symbols
}

pub fn linkage(inputs: &[Module], symbol: Symbol) -> Linkage {
    match symbol.item {
        Item::Function(id) => inputs[symbol.input].functions[id].linkage,
        Item::Global(id) => inputs[symbol.input].globals[id].linkage,
    }
}

impl<'m> Resolver<'m> {
    /// None for an internal symbol.
    fn candidate(&self, symbol: Symbol) -> Option<Candidate<'m>> {
        let module = &self.inputs[symbol.input];
        let (name, is_defined, size) = match symbol.item {
            Item::Function(id) => {
                let function = &module.functions[id];
                (&function.name, !function.is_declaration(), 0)
            }
            Item::Global(id) => {
                let global = &module.globals[id];
                let size = module.types.size(global.storage);
                (&global.name, global.initializer.is_some(), size)
            }
        };
        let strength = match linkage(self.inputs, symbol) {
            Linkage::Internal => return None,
            _ if !is_defined => Strength::Declaration,
            Linkage::AvailableExternally | Linkage::ExternWeak => Strength::Copy,
            Linkage::OnceOdr | Linkage::Discardable => Strength::Discardable,
            Linkage::WeakOdr | Linkage::Weak => Strength::Weak,
            Linkage::Common => Strength::Common(size),
            Linkage::External => Strength::Strong,
        };
        Some(Candidate {
            name,
            symbol,
            strength,
        })
    }

    fn consider(&mut self, new: Candidate<'m>) -> Result<()> {
        let Some(known) = self.strongest.get_mut(new.name) else {
            self.strongest.insert(new.name, new);
            return Ok(());
        };
        if known.strength == Strength::Strong && new.strength == Strength::Strong {
            return Err(clash(known.symbol, new, "is defined twice"));
        }
        if new.strength > known.strength {
            *known = new;
        }
        Ok(())
    }

    /// An alias is a strong name for a definition of its own input.
    fn consider_aliases(&mut self) -> Result<()> {
        let mut aliases = Vec::new();
        for (input, module) in self.inputs.iter().enumerate() {
            for alias in &module.aliases {
                let Some(symbol) = addressed(module, input, alias.target) else {
                    continue;
                };
                aliases.push(Candidate {
                    name: &alias.name,
                    symbol,
                    strength: Strength::Strong,
                });
            }
        }
        for &alias in &aliases {
            self.consider(alias)?;
        }
        for alias in aliases {
            let own = Symbol {
                bytes: 0,
                ..alias.symbol
            };
            let chosen = self.bind(own)?;
            if chosen == own {
                continue;
            }
            // Uses of the alias cannot be told from those of its target any more.
            let is_equivalent = matches!(
                linkage(self.inputs, own),
                Linkage::OnceOdr | Linkage::WeakOdr
            );
            if !is_equivalent || self.bind(Symbol { bytes: 0, ..chosen })? != chosen {
                return Err(clash(chosen, alias, "is an alias of what is overridden"));
            }
            let symbol = Symbol {
                bytes: alias.symbol.bytes,
                ..chosen
            };
            self.strongest
                .insert(alias.name, Candidate { symbol, ..alias });
        }
        Ok(())
    }

    fn bind(&mut self, symbol: Symbol) -> Result<Symbol> {
        let Some(own) = self.candidate(symbol) else {
            return Ok(symbol);
        };
        let mut chosen = self.strongest[own.name];
        if chosen.strength == Strength::Declaration {
            match self.defined_kernel(own) {
                Some(kernel) => chosen = kernel,
                None => chosen.symbol = self.first_import(own).unwrap_or(chosen.symbol),
            }
        }
        match self.disagreement(symbol, chosen.symbol) {
            Some(cause) => Err(clash(chosen.symbol, own, cause)),
            None => Ok(chosen.symbol),
        }
    }

    /// Compilers differ in the name by which they call a kernel.
    fn defined_kernel(&self, import: Candidate<'m>) -> Option<Candidate<'m>> {
        let Item::Function(_) = import.symbol.item else {
            return None;
        };
        let spellings = kernel_names::spellings(import.name);
        let mut found = spellings
            .iter()
            .filter_map(|name| self.strongest.get(&**name).copied());
        found.find(|other| {
            other.strength > Strength::Declaration && matches!(other.symbol.item, Item::Function(_))
        })
    }

    /// Compilers declare one builtin with different types, and each declaration must keep its own.
    fn first_import(&mut self, import: Candidate<'m>) -> Option<Symbol> {
        let Candidate { name, symbol, .. } = import;
        let (module, ids) = (&self.inputs[symbol.input], &self.type_ids[symbol.input]);
        match symbol.item {
            Item::Function(id) => {
                let signature = module.types[module.functions[id].signature].with_ids(ids);
                let first = self.function_imports.entry((name, signature));
                Some(*first.or_insert(symbol))
            }
            Item::Global(id) if name.starts_with(b"__spirv_") => {
                let global = &module.globals[id];
                let key = (name, ids[global.storage], global.space);
                Some(*self.built_in_imports.entry(key).or_insert(symbol))
            }
            Item::Global(_) => None,
        }
    }

    /// Why the uses of `own` cannot be those of `chosen`, as the end of a sentence.
    fn disagreement(&self, own: Symbol, chosen: Symbol) -> Option<&'static str> {
        let (ours, theirs) = (&self.inputs[own.input], &self.inputs[chosen.input]);
        match (own.item, chosen.item) {
            (Item::Function(our_id), Item::Function(their_id)) => {
                let agree = can_call(ours, our_id, theirs, their_id);
                (!agree).then_some("has two different types")
            }
            (Item::Global(our_id), Item::Global(their_id)) => {
                let spaces = [ours.globals[our_id].space, theirs.globals[their_id].space];
                // A shared variable of space 0 ends up in the global one.
                let is_global = |space: &Space| matches!(space, Space::Private | Space::Global);
                let agree = spaces[0] == spaces[1] || spaces.iter().all(is_global);
                (!agree).then_some("is in two different address spaces")
            }
            _ => Some("is a function in one, and a variable in the other"),
        }
    }
}

/// The symbol that a constant address is in.
fn addressed(module: &Module, input: usize, mut address: Value) -> Option<Symbol> {
    let mut bytes = 0_i64;
    loop {
        let item = match *module.constants.get(address)? {
            Constant::Function(id) if bytes == 0 => Item::Function(id),
            Constant::Global(id) if !constructors::is_list(&module.globals[id]) => Item::Global(id),
            Constant::Offset { base, bytes: step } => {
                bytes = bytes.wrapping_add(step);
                address = base;
                continue;
            }
            Constant::Cast(CastOp::Space, inner) => {
                address = inner;
                continue;
            }
            _ => return None,
        };
        return Some(Symbol { input, item, bytes });
    }
}

/// Whether two signatures differ only as compilers do: in how they spell handles, pointers and aggregates.
fn can_call(ours: &Module, our_id: FunctionId, theirs: &Module, their_id: FunctionId) -> bool {
    let declared = &ours.types[ours.functions[our_id].signature];
    let defined = &theirs.types[theirs.functions[their_id].signature];
    let agree = |our: TypeId, their: TypeId| {
        let is_float = Type::is_float;
        ours.types.size(our) == theirs.types.size(their)
            && is_float(ours.types[our]) == is_float(theirs.types[their])
    };
    // C's `int f()` says nothing of the parameters.
    let counts_agree = declared.variadic || declared.parameters.len() == defined.parameters.len();
    let mut pairs = declared.parameters.iter().zip(&defined.parameters);
    counts_agree
        && agree(declared.result, defined.result)
        && pairs.all(|(&our, &their)| agree(our, their))
}

fn clash(first: Symbol, second: Candidate, cause: &str) -> Error {
    let name = String::from_utf8_lossy(second.name);
    let (one, other) = (first.input, second.symbol.input);
    Error::invalid(format!("@{} {cause}", name.escape_debug()))
        .in_input(one.min(other))
        .in_input(one.max(other))
}
