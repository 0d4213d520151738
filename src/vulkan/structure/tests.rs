//! Random graphs must run the same blocks with the same values, before and after.

use hashbrown::HashMap;
use rspirv::spirv;

use crate::ir::cfg::Dominators;
use crate::ir::{
    self, BinaryOp, BlockId, Body, Builder, Flags, FunctionId, InstId, IntPredicate, Module, Op,
    Space, Stage, TypeId, Value,
};
use crate::options::Options;
use crate::parallel::Threads;
use crate::spirv::requirements::Requirements;

/// Gives each block its targets. They lie at most `span` blocks ahead, or are its dominators.
fn add_random_graph(builder: &mut Builder, rng: &mut fastrand::Rng, count: usize, span: usize) {
    let mut blocks = vec![builder.block];
    blocks.extend((1..count).map(|_| builder.body.add_block()));
    let mut targets = vec![Vec::new(); count];
    for index in 1..count {
        targets[rng.usize(index.saturating_sub(span)..index)].push(index);
    }
    for (index, own) in targets[..count - 1].iter_mut().enumerate() {
        for _ in 0..[0, 1, 1, 1, 3][rng.usize(..5)] {
            let reach = if rng.u8(..8) == 0 { count } else { span };
            own.push(rng.usize(index + 1..count.min(index + 1 + reach)));
        }
    }
    let write = |builder: &mut Builder, targets: &[Vec<usize>]| {
        for (&block, own) in blocks.iter().zip(targets) {
            let operands: Vec<Value> = own.iter().map(|&to| blocks[to].into()).collect();
            builder.body.blocks[block] =
                vec![builder.body.add(Op::Switch, TypeId::VOID, &operands, None)];
        }
    };
    write(builder, &targets);
    let dominators = Dominators::of(&builder.body);
    for _ in 0..rng.usize(..count) {
        let (from, to) = (rng.usize(1..count), rng.usize(1..count));
        if dominators.dominates(blocks[to], blocks[from]) {
            targets[from].push(to);
        }
    }
    write(builder, &targets);
}

/// Each block mixes a phi with the value of a dominator, reports the result and branches by it.
fn add_code(builder: &mut Builder, rng: &mut fastrand::Rng, seed: Value, out: Value) {
    let blocks = builder.body.order.clone();
    let dominators = Dominators::of(&builder.body);
    let mut values = HashMap::<BlockId, Value>::new();
    let mut phis = Vec::new();
    let mut pick = |values: &HashMap<BlockId, Value>, block| {
        let known = blocks
            .iter()
            .filter(|&&above| dominators.dominates(above, block));
        let known: Vec<Value> = known
            .filter_map(|above| values.get(above).copied())
            .collect();
        rng.choice(known).unwrap_or(seed)
    };
    for (number, &block) in (0..).zip(&blocks) {
        let mut targets: Vec<BlockId> = builder.body.successors(block).collect();
        targets.dedup();
        builder.block = block;
        builder.body.blocks[block].clear();
        let mut value = seed;
        if number > 0 {
            value = builder.push(Op::Phi, TypeId::I32, &[]);
            phis.push((block, value.as_inst().unwrap()));
        }
        let value = builder.binary(BinaryOp::Add, value, pick(&values, block));
        let value = builder.binary_with(BinaryOp::Add, value, number);
        let clock = builder.load(TypeId::I32, out, 4, Flags::empty());
        let value = builder.binary(BinaryOp::Add, value, clock);
        let value = builder.binary_with(BinaryOp::Mul, value, 0x2c1b_3c6d);
        values.insert(block, value);
        builder.store(out, value, 4, Flags::empty());
        if blocks.len().is_multiple_of(3) && number % 4 == 3 {
            builder.push(Op::Core(spirv::Op::ControlBarrier), TypeId::VOID, &[]);
        }
        if blocks.len() % 4 == 1 && number % 5 == 2 {
            let chased = builder.advance(out, clock, 4);
            builder.load(TypeId::I32, chased, 4, Flags::empty());
        }
        add_terminator(builder, value, &targets);
    }
    for (block, phi) in phis {
        let mut entries = Vec::new();
        for &from in &blocks {
            if builder.body.successors(from).any(|to| to == block) {
                entries.extend([pick(&values, from), from.into()]);
            }
        }
        builder.body.set_operands(phi, &entries);
    }
}

fn add_terminator(builder: &mut Builder, value: Value, targets: &[BlockId]) {
    let selector = builder.binary_with(BinaryOp::LShr, value, 29);
    let (op, operands) = match *targets {
        [] => (Op::Return, vec![value]),
        [only] => (Op::Branch, vec![only.into()]),
        [first, second] => {
            let condition = builder.icmp_with(IntPredicate::Ult, selector, 4);
            (Op::BranchIf, vec![condition, first.into(), second.into()])
        }
        [default, ref cases @ ..] => {
            let mut operands = vec![selector, default.into()];
            for (number, &case) in (0..).zip(cases) {
                operands.extend([builder.number(TypeId::I32, number), case.into()]);
            }
            (Op::Switch, operands)
        }
    };
    builder.push(op, TypeId::VOID, &operands);
}

/// What a function stores through its second parameter, and its result. A long run is cut off.
/// A load from there gives the number of stores so far.
fn trace(module: &Module, function: FunctionId, seed: u32) -> Vec<u32> {
    let body = &module.functions[function].body;
    // A variable's entry holds its contents.
    let mut values = HashMap::<InstId, u32>::from([(Body::parameter(0), seed)]);
    let mut reported = Vec::new();
    let (mut previous, mut block) = (body.order[0], body.order[0]);
    loop {
        let before = values.clone();
        for &id in &body.blocks[block] {
            let operands = body.operands(id);
            let known = if body[id].op == Op::Phi {
                &before
            } else {
                &values
            };
            let get = |index: usize| match operands[index].as_inst() {
                Some(operand) => known[&operand],
                None => module.constants.bits(operands[index]).unwrap_or(0xdead) as u32,
            };
            let mut go_to = |index: usize| {
                (previous, block) = (block, operands[index].as_block().unwrap());
                0
            };
            let (target, value) = match body[id].op {
                Op::Store(_) if operands[0] == Body::parameter(1).into() => {
                    reported.push(get(1));
                    if reported.len() == 200 {
                        return reported;
                    }
                    continue;
                }
                Op::Load(_) if operands[0] == Body::parameter(1).into() => {
                    (id, reported.len() as u32)
                }
                Op::Return => return [reported, vec![get(0)]].concat(),
                Op::Alloca { .. } | Op::Offset { .. } | Op::Core(_) => continue,
                Op::Store(_) => (operands[0].as_inst().unwrap(), get(1)),
                Op::Load(_) => (
                    id,
                    known.get(&operands[0].as_inst().unwrap()).map_or(0, |&v| v),
                ),
                Op::Binary(BinaryOp::Add) => (id, get(0).wrapping_add(get(1))),
                Op::Binary(BinaryOp::Mul) => (id, get(0).wrapping_mul(get(1))),
                Op::Binary(BinaryOp::Xor) => (id, get(0) ^ get(1)),
                Op::Binary(BinaryOp::LShr) => (id, get(0) >> get(1)),
                Op::ICmp(IntPredicate::Ult) => (id, u32::from(get(0) < get(1))),
                Op::ICmp(IntPredicate::Eq) => (id, u32::from(get(0) == get(1))),
                Op::Branch => (id, go_to(0)),
                Op::BranchIf => (id, go_to(2 - get(0) as usize)),
                Op::Switch => {
                    let case = (2..operands.len()).step_by(2).find(|&at| get(at) == get(0));
                    (id, go_to(case.unwrap_or(0) + 1))
                }
                Op::Phi => {
                    let from = operands.iter().position(|&from| from == previous.into());
                    (id, get(from.unwrap() - 1))
                }
                op => panic!("{op:?} is reached"),
            };
            values.insert(target, value);
        }
    }
}

fn check(seeds: std::ops::Range<u64>, blocks: std::ops::Range<usize>) {
    for seed in seeds {
        let mut rng = fastrand::Rng::with_seed(seed);
        let mut module = Module::new(64);
        let parameters = [TypeId::I32, module.types.pointer(Space::Global)];
        let (count, span) = (rng.usize(blocks.clone()), rng.usize(1..5));
        let define = |builder: &mut Builder, parameters: &[Value]| {
            add_random_graph(builder, &mut rng, count, span);
            add_code(builder, &mut rng, parameters[0], parameters[1]);
            Ok(())
        };
        let name = b"f"[..].into();
        let function = module
            .define(name, TypeId::I32, &parameters, define)
            .unwrap();
        let traces = |module: &Module| [1, 2, 3, 4].map(|input| trace(module, function, input));
        let expected = traces(&module);
        let size = module.functions[function].body.all_operands().len();

        let options = Options::new();
        let mut requirements =
            Requirements::new(options.allowed_version(), options.allowed_extensions());
        super::module(&mut module, &mut requirements).unwrap();
        if let Err(violation) = ir::verify(&module, Stage::Vulkan, Threads::ONE) {
            panic!("seed {seed}: {violation}");
        }
        assert!(traces(&module) == expected, "seed {seed}");
        let body = &module.functions[function].body;
        let products = body
            .live()
            .filter(|&id| body[id].op == Op::Binary(BinaryOp::Mul));
        assert_eq!(
            products.count(),
            count,
            "seed {seed}: each block stands once"
        );
        assert!(body.all_operands().len() < 4 * size, "seed {seed}");
    }
}

#[test]
fn small_graphs_run_alike() {
    check(0..600, 2..16);
}

#[test]
fn graphs_that_are_flattened_run_alike() {
    check(0..12, 100..200);
}
