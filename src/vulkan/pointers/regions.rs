//! Gives each region its layout, its variable and its address.

use hashbrown::{HashMap, HashSet};
use rspirv::spirv::Decoration;

use super::address::{Address, Root};
use super::erasure::Erasure;
use super::flow::{Flow, Flows, Source};
use super::instances::Instances;
use super::layout::{Access, Layout};
use super::survey::{self, Features, Survey};
use super::variables::{Home, Memory, STACK, Target, Variable, VariableId, Variables};
use crate::ir::{FunctionId, Global, Id, IdVec, Module, Space, TypeId, Value, debug};
use crate::vulkan;

/// The top four bits of an address tell private and local memory from global. No device maps such addresses.
pub const TAG_SHIFT: u32 = 60;
pub const PRIVATE_TAG: i64 = 4;
pub const LOCAL_TAG: i64 = 5;
/// Below the tag comes the number of the region, and from this bit down the offset in it.
pub const REGION_SHIFT: u32 = 32;

#[derive(Clone, Copy)]
pub struct Region {
    pub layout: Layout,
    pub storage: TypeId,
    pub host: Host,
    pub is_local: bool,
    /// The high half of its addresses.
    pub number: i64,
}

/// The variable of the module that a region becomes.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Host {
    /// Nothing accesses it.
    None,
    /// An alloca in the place of the region's first variable, whose function alone accesses it.
    Alloca,
    Global(Value),
}

/// Which functions do something.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Who {
    #[default]
    Nobody,
    Only(FunctionId),
    Several,
}

impl Who {
    fn add(&mut self, function: FunctionId) {
        *self = match *self {
            Self::Nobody => Self::Only(function),
            Self::Only(known) if known == function => *self,
            _ => Self::Several,
        };
    }
}

/// Where each variable lies.
pub struct Placement {
    /// The first variable of its region, which stands for the region.
    firsts: IdVec<VariableId, VariableId>,
    is_shared: IdVec<VariableId, bool>,
    starts: IdVec<VariableId, u64>,
}

pub struct Regions {
    pub placement: Placement,
    pub needs_long_atomics: bool,
    regions: IdVec<VariableId, Option<Region>>,
}

impl Placement {
    fn new(variables: &mut Variables) -> Self {
        let firsts: IdVec<_, _> = variables.0.ids().map(|id| variables.region(id)).collect();
        let is_shared = firsts.values().map(|&first| variables.0[first].is_shared);
        Self {
            is_shared: is_shared.collect(),
            starts: IdVec::filled(firsts.len(), 0),
            firsts,
        }
    }

    pub fn first(&self, variable: VariableId) -> VariableId {
        self.firsts[variable]
    }

    /// The first variable of each region in some memory.
    pub fn regions_in(&self, memory: &Memory) -> impl Iterator<Item = VariableId> {
        let variables = memory.private.iter().chain(&memory.locals);
        variables.map(|&variable| self.firsts[variable])
    }

    /// Where the root of an address points, if that is in `region`.
    pub fn root(
        &self,
        flow: &Flow,
        address: &Address,
        target: &Target,
        region: VariableId,
    ) -> Root {
        match flow.nodes[address.node].source {
            Source::Variable(variable) => Root::Exactly(self.starts[variable] as i64),
            _ if target.offset.modulus == 0 && !self.is_shared[region] => {
                Root::Exactly(target.offset.residue)
            }
            _ => Root::AtRunTime(target.offset),
        }
    }
}

/// What is found out about a region before it gets its variable.
#[derive(Clone, Default)]
struct Draft {
    survey: Survey,
    accessors: Who,
    owners: Who,
    size: u64,
}

type Drafts = IdVec<VariableId, Draft>;

impl Regions {
    /// `order` has callers first.
    pub fn new(
        module: &mut Module,
        erasure: &mut Erasure,
        variables: &mut Variables,
        (order, flows, instances): (&[FunctionId], &Flows, &Instances),
    ) -> Self {
        let mut placement = Placement::new(variables);
        let mut drafts = Drafts::default();
        let features = Features::new(&module.types);
        for (id, variable) in variables.0.iter() {
            let is_plain = !placement.is_shared[id]
                && !is_argument(module, variable)
                && features.cover(module, variable.storage);
            let declared =
                is_plain.then(|| erasure.of_storage(&mut module.types, variable.storage));
            drafts.push(Draft {
                survey: Survey::new(declared, matches!(variable.home, Home::Local(_))),
                size: module.types.size(variable.storage),
                ..Draft::default()
            });
            if let Home::Alloca(function, _) = variable.home {
                drafts[placement.firsts[id]].owners.add(function);
            }
        }
        survey_accesses(module, flows, instances, &placement, &mut drafts);
        let choose = |draft: &Draft| draft.survey.choose();
        let layouts: IdVec<VariableId, Layout> = drafts.values().map(choose).collect();
        let frames = Frames {
            module,
            variables,
            layouts: &layouts,
        };
        frames.place(order, flows, &mut placement, &mut drafts);
        let mut regions = IdVec::filled(variables.0.len(), None);
        for (id, variable) in variables.0.iter() {
            if placement.firsts[id] == id {
                regions[id] = Some(declare(module, id, variable, layouts[id], &drafts[id]));
            }
        }
        hide_flat_locals(module, variables, &layouts);
        Self {
            placement,
            needs_long_atomics: drafts
                .values()
                .any(|draft| draft.survey.needs_long_atomics()),
            regions,
        }
    }

    /// The one that a variable is in.
    pub fn of(&self, variable: VariableId) -> Region {
        self.regions[self.placement.firsts[variable]].expect("a first variable has a region")
    }

    pub fn address_of(&self, variable: VariableId) -> i64 {
        let start = self.placement.starts[variable];
        (self.of(variable).number << REGION_SHIFT).wrapping_add_unsigned(start)
    }
}

/// Leaves them out of the debug info, since a debugger would take their elements for parts of the source's type.
fn hide_flat_locals(
    module: &mut Module,
    variables: &Variables,
    layouts: &IdVec<VariableId, Layout>,
) {
    let mut flat = HashSet::new();
    for (id, variable) in variables.0.iter() {
        if let (Home::Local(global), Layout::Flat(_)) = (variable.home, layouts[id]) {
            flat.insert(global);
        }
    }
    for entity in module.debug.entities.values_mut() {
        if let debug::Kind::Global { storage, .. } = &mut entity.kind {
            storage.take_if(|global| flat.contains(global));
        }
    }
}

/// Whether a variable is a kernel's `local` argument.
fn is_argument(module: &Module, variable: &Variable) -> bool {
    let has_length_id = |global: &Global| {
        let mut decorations = global.decorations.iter();
        decorations.any(|decoration| decoration.kind == Decoration::SpecId)
    };
    matches!(variable.home, Home::Local(global) if has_length_id(&module.globals[global]))
}

fn survey_accesses(
    module: &Module,
    flows: &Flows,
    instances: &Instances,
    placement: &Placement,
    drafts: &mut Drafts,
) {
    for instance in instances.values() {
        let flow = &flows[instance.original];
        let body = &module.functions[instance.original].body;
        for &id in &flow.accesses {
            let Some(address) = Address::of(module, body, flow, body.operands(id)[0]) else {
                continue;
            };
            let (kind, ty, align) = survey::describe(module, body, id);
            let target = &instance.targets[address.node];
            for region in placement.regions_in(&target.memory) {
                let access = Access {
                    module,
                    body,
                    offset: &address.offset(placement.root(flow, &address, target, region)),
                    align,
                };
                drafts[region].survey.add(&access, kind, ty);
                drafts[region].accessors.add(instance.original);
            }
        }
    }
}

/// Places the variables of shared regions. A function's part of the stack follows that of its callers.
struct Frames<'a> {
    module: &'a Module,
    variables: &'a Variables,
    layouts: &'a IdVec<VariableId, Layout>,
}

impl Frames<'_> {
    fn place(
        &self,
        order: &[FunctionId],
        flows: &Flows,
        placement: &mut Placement,
        drafts: &mut Drafts,
    ) {
        let mut frames = HashMap::<FunctionId, Vec<VariableId>>::new();
        for (id, variable) in self.variables.0.iter() {
            if let (Home::Alloca(function, _), true) = (variable.home, placement.is_shared[id]) {
                frames.entry(function).or_default().push(id);
                drafts[id].size = 0;
            }
        }
        let mut stack_ends = IdVec::filled(flows.len(), 0);
        for &function in order {
            let mut stack_end = stack_ends[function];
            for &id in frames.get(&function).into_iter().flatten() {
                let region = placement.firsts[id];
                let free = match region {
                    STACK => stack_end,
                    _ => drafts[region].size,
                };
                let (start, end) = self.room(id, region, free);
                placement.starts[id] = start;
                drafts[region].size = end.max(drafts[region].size);
                if region == STACK {
                    stack_end = end;
                }
            }
            for &(_, callee) in &flows[function].calls {
                stack_ends[callee] = stack_end.max(stack_ends[callee]);
            }
        }
    }

    /// Each variable starts at an element, so that what is known of an offset in it holds in the region too.
    fn room(&self, id: VariableId, region: VariableId, free: u64) -> (u64, u64) {
        let (types, variable) = (&self.module.types, &self.variables.0[id]);
        let (Layout::Flat(unit) | Layout::Declared(unit)) = self.layouts[region];
        let start = free.next_multiple_of(types.size(unit).max(variable.align.into()));
        (start, start + types.size(variable.storage).max(1))
    }
}

fn declare(
    module: &mut Module,
    id: VariableId,
    first: &Variable,
    layout: Layout,
    draft: &Draft,
) -> Region {
    let storage = match layout {
        Layout::Declared(storage) => storage,
        Layout::Flat(unit) if is_argument(module, first) => module.types.array(unit, 1),
        Layout::Flat(unit) => {
            let len = draft.size.div_ceil(module.types.size(unit));
            module.types.array(unit, len.max(1))
        }
    };
    let host = match (first.home, draft.accessors) {
        (Home::Local(global), _) => {
            module.globals[global].storage = storage;
            // A host may round the number of elements down, and would cut off the last bytes.
            let takes_parts =
                draft.accessors != Who::Nobody && draft.survey.common_unit().is_none();
            if takes_parts && is_argument(module, first) {
                let size = module.types.size(storage) as u32;
                module.globals[global].decorations[0].literals.push(size);
            }
            Host::Global(module.address_of_global(global))
        }
        (_, Who::Nobody) => Host::None,
        (Home::Alloca(..), Who::Only(_)) if draft.accessors == draft.owners => Host::Alloca,
        _ => {
            let name = module.fresh_name(if id == STACK { "stack" } else { "private" });
            let space = Space::Invocation;
            Host::Global(vulkan::variables::add(
                module,
                &name,
                space,
                storage,
                vec![],
            ))
        }
    };
    let is_local = matches!(first.home, Home::Local(_));
    let tag = if is_local { LOCAL_TAG } else { PRIVATE_TAG };
    Region {
        layout,
        storage,
        host,
        is_local,
        // A pointer just before the first region still has the tag.
        number: tag << (TAG_SHIFT - REGION_SHIFT) | (id.index() as i64 + 1),
    }
}
