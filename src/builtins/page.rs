//! Generates the lists in `docs/builtins.md` from the tables, and checks that the page has them.

use std::path::Path;
use std::{env, fs};

use super::families::FAMILIES;
use super::row::{Choice, Lowering, Row};
use crate::ir::Op;
use crate::operations::{
    self,
    variables::{VARIABLES, Variable},
};
use crate::spirv::requirements::{Provider, Version};

const MARKER: &str = "<!-- The rest is generated: UPDATE_DOCS=1 cargo test page -->\n";

/// Each extension that a translation may use, what for, and what happens when it is not allowed.
const EXTENSIONS: &[[&str; 3]] = &[
    [
        "SPV_EXT_float8",
        "Conversions to and from floats of 8 bits",
        "An error",
    ],
    [
        "SPV_EXT_relaxed_printf_string_address_space",
        "A format outside constant memory",
        "A copy there, or an error",
    ],
    [
        "SPV_EXT_shader_atomic_float_add",
        "Atomic sums of floats",
        "A compare-and-swap loop",
    ],
    [
        "SPV_EXT_shader_atomic_float16_add",
        "The same for `half`, with the one above",
        "A compare-and-swap loop",
    ],
    [
        "SPV_EXT_shader_atomic_float_min_max",
        "Atomic minima and maxima of floats",
        "A compare-and-swap loop",
    ],
    [
        "SPV_KHR_bfloat16",
        "The type `bfloat`",
        "Its bits in an `i16`",
    ],
    [
        "SPV_KHR_bit_instructions",
        "Bit fields and reversal",
        "Shifts and masks",
    ],
    [
        "SPV_KHR_cooperative_matrix",
        "Cooperative matrices",
        "An error",
    ],
    [
        "SPV_KHR_expect_assume",
        "`llvm.assume`, `llvm.expect`",
        "The hint is dropped",
    ],
    [
        "SPV_KHR_float_controls",
        "Rounding and denormal modes, below 1.4",
        "An error",
    ],
    [
        "SPV_KHR_integer_dot_product",
        "Dot products of bytes, below 1.6",
        "Products and sums",
    ],
    [
        "SPV_KHR_linkonce_odr",
        "`linkonce_odr` linkage",
        "Each module keeps its own copy",
    ],
    [
        "SPV_KHR_no_integer_wrap_decoration",
        "`nsw` and `nuw`, below 1.4",
        "The hint is dropped",
    ],
    ["SPV_KHR_shader_clock", "`cl_khr_kernel_clock`", "An error"],
    [
        "SPV_KHR_subgroup_rotate",
        "`cl_khr_subgroup_rotate`",
        "A shuffle",
    ],
    [
        "SPV_KHR_uniform_group_instructions",
        "`cl_khr_work_group_uniform_arithmetic`",
        "An error",
    ],
    [
        "SPV_INTEL_bfloat16_conversion",
        "`bfloat`, and `cl_intel_bfloat16_conversions`",
        "Integer arithmetic",
    ],
    [
        "SPV_INTEL_fp_max_error",
        "Bounds on the error of an operation",
        "A wider type where OpenCL's bound is too loose",
    ],
    [
        "SPV_INTEL_function_pointers",
        "Addresses of functions, and indirect calls",
        "An error",
    ],
    [
        "SPV_INTEL_inline_assembly",
        "Inline assembly",
        "An error, unless it is empty",
    ],
    [
        "SPV_INTEL_joint_matrix",
        "Intel's additions to cooperative matrices",
        "An error",
    ],
    [
        "SPV_INTEL_predicated_io",
        "Loads and stores under a condition",
        "An error",
    ],
    [
        "SPV_INTEL_rounded_divide_sqrt",
        "A division or square root with a rounding mode",
        "An error",
    ],
    [
        "SPV_INTEL_split_barrier",
        "`cl_intel_split_work_group_barrier`",
        "A fence to arrive, and a whole barrier to wait",
    ],
    [
        "SPV_INTEL_subgroup_buffer_prefetch",
        "`cl_intel_subgroup_buffer_prefetch`",
        "An error",
    ],
    [
        "SPV_INTEL_subgroups",
        "`cl_intel_subgroups` and its variants",
        "An error",
    ],
    [
        "SPV_INTEL_variable_length_array",
        "An `alloca` whose count is known only at run time",
        "An error",
    ],
];

/// One of the operations that a row chooses among. They come with the same version or extension.
fn some_operation(choice: Choice, pattern: &str) -> Op {
    match choice {
        Choice::Always(op)
        | Choice::BySign { signed: op, .. }
        | Choice::ByType { float: op, .. } => op,
        Choice::ByWord(table) => {
            let words: Vec<&str> = pattern.split(['{', ',', '}']).collect();
            let entry = table.iter().find(|(word, _)| words.contains(word));
            some_operation(entry.unwrap().1, pattern)
        }
    }
}

/// What a row's builtins cannot do without.
fn provider(row: &Row) -> Option<Provider> {
    let operation = match row.lowering {
        Lowering::Operation(choice, _) => operations::find(some_operation(choice, row.name))?,
        Lowering::Variable(name) => return Variable::known(name).capability().map(Provider::of),
        Lowering::Custom(_) => return None,
    };
    match operation.capability {
        Some(_) if operation.fallback.is_some() => None,
        Some(capability) => Some(Provider::of(capability)),
        None => Some(Provider {
            version: operation.version,
            extension: None,
        }),
    }
}

/// The start of the paragraph that lists a row.
fn needs(row: &Row) -> String {
    let Some(provider) = provider(row) else {
        return String::new();
    };
    if let Some(name) = provider.extension {
        let is_listed = EXTENSIONS.iter().any(|[listed, ..]| *listed == name);
        assert!(is_listed, "{name} is missing from the list");
        return format!("With `{name}`: ");
    }
    match provider.version {
        Some(version) if version > Version::V1_0 => format!("From SPIR-V {version}: "),
        _ => String::new(),
    }
}

/// A pattern without the braces that hold only one word.
fn spelling(pattern: &str) -> String {
    let mut text = String::new();
    for part in pattern.split(['{', '}']) {
        if part.contains(',') {
            text += &format!("{{{part}}}");
        } else {
            text += part;
        }
    }
    format!("`{text}`")
}

/// A sentence that lists names, in lines of at most 120 columns.
fn paragraph(lead: &str, names: &[String]) -> String {
    let mut lines = vec![lead.trim_end().to_owned()];
    for (index, name) in names.iter().enumerate() {
        let word = format!("{name}{}", if index + 1 < names.len() { ',' } else { '.' });
        match lines.last_mut() {
            Some(line) if line.is_empty() => *line = word,
            Some(line) if line.len() + word.len() < 120 => *line += &format!(" {word}"),
            _ => lines.push(word),
        }
    }
    format!("\n{}\n", lines.join("\n"))
}

fn family(title: &str, rows: &[Row]) -> String {
    let mut groups = Vec::<(String, Vec<String>)>::new();
    for row in rows {
        let (needs, name) = (needs(row), spelling(row.name));
        match groups.iter_mut().find(|(found, _)| *found == needs) {
            Some((_, names)) if names.contains(&name) => {}
            Some((_, names)) => names.push(name),
            None => groups.push((needs, vec![name])),
        }
    }
    let mut text = format!("\n### {title}\n");
    for (needs, names) in &groups {
        text += &paragraph(needs, names);
    }
    text
}

fn lists() -> String {
    let mut text =
        "\n## Extensions\n\n| Extension | For | Without it |\n|---|---|---|\n".to_owned();
    text.extend(
        EXTENSIONS
            .iter()
            .map(|[name, purpose, fallback]| format!("| `{name}` | {purpose} | {fallback} |\n")),
    );
    text += "\n## Built-in variables\n";
    let variables: Vec<String> = VARIABLES
        .iter()
        .map(|(name, _)| format!("`{name:?}`"))
        .collect();
    text += &paragraph("", &variables);
    text += "\n## OpenCL C functions\n";
    text += "\nBraces hold alternatives. Names that start with `__` are those that clang calls.\n";
    text.extend(FAMILIES.iter().map(|(title, rows)| family(title, rows)));
    text
}

#[test]
fn page_is_current() {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("docs/builtins.md");
    let page = fs::read_to_string(&path).unwrap().replace("\r\n", "\n");
    let (prose, listed) = page.split_once(MARKER).expect("the page has the marker");
    if env::var_os("UPDATE_DOCS").is_some() {
        fs::write(&path, [prose, MARKER, &lists()].concat()).unwrap();
    } else {
        assert!(
            listed == lists(),
            "docs/builtins.md is out of date; run `UPDATE_DOCS=1 cargo test page`"
        );
    }
}
