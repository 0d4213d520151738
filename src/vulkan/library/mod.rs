//! The maths library. Its source is the OpenCL C in this folder, and its bitcode is part of the program.
//!
//! A function is first only declared. Once all calls are made, the bodies that they need are read as a small module of
//! their own, which takes the stages that the input has been through, and then joins it.

use std::fmt;
use std::ops::Range;

use rspirv::spirv::OpenclStd100Op as Cl;

use crate::error::Result;
use crate::ir::{
    Attributes, Body, Builder, Function, FunctionId, Id, IdVec, Module, Signature, TableSizes,
    TypeId, Value,
};
use crate::options::Options;
use crate::{builtins, normalize, read};

static BITCODE: &[u8] = include_bytes!("library.bc");

/// A function of the library, but for its type.
#[derive(Clone, Copy, PartialEq)]
pub enum Routine {
    Builtin(Cl),
    Named(&'static str),
}

impl fmt::Display for Routine {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Builtin(op) => write!(f, "{op:?}"),
            Self::Named(name) => f.write_str(name),
        }
    }
}

/// The functions that a module calls.
#[derive(Default)]
pub struct Library {
    declared: Vec<Declared>,
}

struct Declared {
    routine: Routine,
    width: u32,
    /// The one in the library, such as `sin_f32`.
    name: String,
    id: FunctionId,
}

impl Library {
    /// Calls the routine for floats of this width.
    pub fn call(
        &mut self,
        builder: &mut Builder,
        routine: Routine,
        width: u32,
        result: TypeId,
        arguments: &[Value],
    ) -> Value {
        let mut declared = self.declared.iter();
        if let Some(known) = declared.find(|known| (known.routine, known.width) == (routine, width))
        {
            return builder.call(known.id, arguments);
        }
        let signature = Signature {
            result,
            parameters: arguments.iter().map(|&it| builder.type_of(it)).collect(),
            variadic: false,
        };
        let name = format!("{routine}_f{width}");
        let id = declare(builder.module, &name, signature);
        self.declared.push(Declared {
            routine,
            width,
            name,
            id,
        });
        builder.call(id, arguments)
    }

    /// Gives bodies to the functions that have been called, and to those that they call. They stand at the
    /// positions that this returns, among some declarations.
    pub fn define(self, module: &mut Module, options: &Options) -> Result<Range<usize>> {
        let Some(first) = self.declared.first() else {
            return Ok(0..0);
        };
        let mut library = self.read(options)?;
        let mut unused_ids = (module.functions.len()..).map(FunctionId::at);
        let place = |function: &Function| self.called(&function.name).or_else(|| unused_ids.next());
        let places: IdVec<FunctionId, FunctionId> =
            library.functions.values().filter_map(place).collect();
        let no_globals = |_| unreachable!("the library has no variables");
        library
            .constants
            .renumber_symbols(no_globals, |id| places[id]);
        let ids = module.import_additions(&library, TableSizes::NONE, |_, _| None);
        for (theirs, &place) in library.functions.values_mut().zip(places.values()) {
            if module.functions.get(place).is_none() {
                let signature = library.types[theirs.signature].with_ids(&ids.types);
                declare(module, &String::from_utf8_lossy(&theirs.name), signature);
            }
            let ours = &mut module.functions[place];
            ours.attributes = Attributes::STRICT_FLOATS;
            ours.body = std::mem::take(&mut theirs.body);
            ids.renumber(&mut ours.body);
            forget_origins(&mut ours.body);
        }
        Ok(first.id.index()..module.functions.len())
    }

    fn read(&self, options: &Options) -> Result<Module> {
        let is_called = |name: &[u8]| self.called(name).is_some();
        let mut library = read::functions(BITCODE, is_called)?;
        library.types.set_target(options.target());
        // Like the input's, these are in OpenCL's terms, and of no further use.
        let mut requirements = super::opencl_requirements(options);
        builtins::resolve(&mut library, options, &mut requirements)?;
        normalize::module(&mut library, options, &mut requirements)?;
        Ok(library)
    }

    fn called(&self, name: &[u8]) -> Option<FunctionId> {
        let mut declared = self.declared.iter();
        Some(declared.find(|known| known.name.as_bytes() == name)?.id)
    }
}

fn declare(module: &mut Module, name: &str, signature: Signature) -> FunctionId {
    let name = module.fresh_name(name);
    let signature = module.types.function(signature);
    let function = Function::new(name, signature, &module.types);
    module.functions.push(function)
}

/// They are positions in the library, and would pass for the input's.
fn forget_origins(body: &mut Body) {
    body.annotations.clear();
    for inst in body.insts.values_mut() {
        inst.origin = None;
    }
}
