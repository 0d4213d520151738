//! Started as `clspv`: the command line that clvk writes, as one of our own.

use std::collections::BTreeSet;
use std::ffi::OsString;
use std::path::{Path, PathBuf};

use super::clang::{Loader, is_source};
use super::failure::Failure;
use super::output;

/// These say what a device has or lacks, or how clspv should go about its work.
/// clvk itself checks a module's capabilities against the device.
const WITHOUT_EFFECT: [&str; 16] = [
    "cl-arm-integer-dot-product",
    "cl-arm-non-uniform-work-group-size",
    "cl-no-subgroup-ifp",
    "decorate-nonuniform",
    "enable-link-options",
    "enable-printf",
    "global-offset",
    "inline-entry-points",
    "int8",
    "long-vector",
    "module-constants-in-storage-buffer",
    "no-16bit-storage",
    "no-8bit-storage",
    "rewrite-packed-structs",
    "std430-ubo-layout",
    "uniform-workgroup-size",
];

const OTHER_ABIS: [&str; 5] = [
    "cluster-pod-kernel-args",
    "constant-args-ubo",
    "distinct-kernel-descriptor-sets",
    "pod-pushconstant",
    "pod-ubo",
];

/// clspv's options that are ours under another name.
const RENAMED: [(&str, &str); 5] = [
    ("max-pushconstant-size", "vulkan-push-constant-bytes"),
    ("max-ubo-size", "vulkan-uniform-buffer-bytes"),
    ("printf-buffer-size", "vulkan-printf-bytes"),
    ("spv-version", "spirv-max-version"),
    ("use-native-builtins", "vulkan-native-builtins"),
];

const FLOAT_MODES: [(&str, &str); 3] = [
    ("rounding-mode-rte", "round-to-even"),
    ("denorm-preserve", "denormals"),
    ("denorm-flush-to-zero", "flush-denormals"),
];

/// clvk reports these for every device.
const EXTENSIONS: [&str; 5] = [
    "cl_khr_byte_addressable_store",
    "cl_khr_global_int32_base_atomics",
    "cl_khr_global_int32_extended_atomics",
    "cl_khr_local_int32_base_atomics",
    "cl_khr_local_int32_extended_atomics",
];

/// The option that turns an extension off, and the feature that OpenCL C 3.0 wants to agree with it.
const OPTIONAL_EXTENSIONS: [(&str, &str, Option<&str>); 3] = [
    (
        "cl_khr_3d_image_writes",
        "images",
        Some("__opencl_c_3d_image_writes"),
    ),
    ("cl_khr_fp16", "fp16", None),
    ("cl_khr_fp64", "fp64", Some("__opencl_c_fp64")),
];

/// clang's header defines these for SPIR, unless it is told not to.
const HEADER_FEATURES: [&str; 5] = [
    "__opencl_c_atomic_order_seq_cst",
    "__opencl_c_atomic_scope_all_devices",
    "__opencl_c_atomic_scope_device",
    "__opencl_c_read_write_images",
    "__opencl_c_work_group_collective_functions",
];

#[derive(Default)]
pub struct Invocation {
    inputs: Vec<PathBuf>,
    output: Option<PathBuf>,
    options: Vec<String>,
    clang: Option<PathBuf>,
    clang_flags: Vec<OsString>,
    float_modes: Vec<String>,
    features: Vec<String>,
    /// Of `images`, `fp16` and `fp64`.
    lacking: BTreeSet<String>,
    is_spir64: bool,
    is_physical: bool,
    pub wants_bitcode: bool,
}

fn other_abi(what: &str) -> Failure {
    Failure::usage(format_args!(
        "{what}, and llvm2spv writes only clspv's ABI for -arch=spir64 -physical-storage-buffers; \
         set CLVK_SPIRV_ARCH=spir64 and CLVK_PHYSICAL_ADDRESSING=1"
    ))
}

impl Invocation {
    /// `words` starts after the program's name.
    pub fn parse(words: &[OsString]) -> Result<Self, Failure> {
        let mut invocation = Self::default();
        let mut words = words.iter();
        while let Some(word) = words.next() {
            let mut value = || {
                let lacking = || Failure::usage(format_args!("{} needs a value", word.display()));
                words.next().cloned().ok_or_else(lacking)
            };
            match word.as_encoded_bytes() {
                b"-o" => invocation.output = Some(value()?.into()),
                // An input's suffix tells its language.
                b"-x" => drop(value()?),
                b"-D" | b"-U" | b"-I" => invocation.clang_flags.extend([word.clone(), value()?]),
                [b'-', b'D' | b'U' | b'I' | b'W' | b'O', ..] | b"-w" | b"-g" => {
                    invocation.clang_flags.push(word.clone())
                }
                [b'-', ..] => invocation.option(&word.to_string_lossy())?,
                _ => invocation.inputs.push(word.into()),
            }
        }
        if !invocation.is_spir64 || !invocation.is_physical {
            return Err(other_abi(
                "the command line asks for buffers in descriptors, or for 32 bits",
            ));
        }
        Ok(invocation)
    }

    fn option(&mut self, word: &str) -> Result<(), Failure> {
        let unsigned = word.trim_start_matches('-');
        let (name, value) = unsigned.split_once('=').unwrap_or((unsigned, "1"));
        let items = value.split(',').filter(|item| !item.is_empty());
        let is_on = !matches!(value, "0" | "false");
        if let Some((_, own)) = RENAMED.iter().find(|row| row.0 == name) {
            self.options.push(format!("--{own}={value}"));
            return Ok(());
        }
        if let Some((_, mode)) = FLOAT_MODES.iter().find(|row| row.0 == name) {
            self.float_modes
                .extend(items.map(|width| format!("{mode}:{width}")));
            return Ok(());
        }
        match name {
            "clang" => self.clang = Some(value.into()),
            "arch" => self.is_spir64 = value == "spir64",
            "physical-storage-buffers" => self.is_physical = is_on,
            "output-format" if matches!(value, "bc" | "spv") => self.wants_bitcode = value == "bc",
            "enable-feature-macros" => self.features.extend(items.map(str::to_owned)),
            "images" | "fp16" | "fp64" if !is_on => drop(self.lacking.insert(name.to_owned())),
            "images" | "fp16" | "fp64" => drop(self.lacking.remove(name)),
            "cl-native-math" => self.clang_flags.push("-fapprox-func".into()),
            _ if WITHOUT_EFFECT.contains(&name) || name.starts_with("hack-") => {}
            _ if OTHER_ABIS.contains(&name) => {
                return Err(other_abi(&format!("{word} asks for another ABI")));
            }
            _ if name.starts_with("cl-") => self.clang_flags.push(word.into()),
            _ => return Err(Failure::usage(format_args!("unknown option {word}"))),
        }
        Ok(())
    }

    /// The command line of llvm2spv that does the same.
    pub fn own_words(&self) -> Vec<OsString> {
        let mut words: Vec<OsString> = vec!["clspv".into(), "--target-env=vulkan1.3".into()];
        words.extend(self.options.iter().map(OsString::from));
        words.push("--vulkan-plain-data".into());
        // clvk refuses a module with `SignedZeroInfNanPreserve`, which the default has.
        words.push(format!("--vulkan-float-modes={}", self.float_modes.join(",")).into());
        if let Some(clang) = &self.clang {
            words.extend(["--clang".into(), clang.into()]);
        }
        words.extend(self.inputs.iter().map(OsString::from));
        words.extend(["-o".into(), self.output_path("a.spv").into()]);
        if self.inputs.iter().any(|path| is_source(path)) {
            words.push("--".into());
            words.extend(self.all_clang_flags());
        }
        words
    }

    fn output_path(&self, default: &'static str) -> &Path {
        self.output.as_deref().unwrap_or(Path::new(default))
    }

    /// The user's flags come last, and so override the others.
    fn all_clang_flags(&self) -> Vec<OsString> {
        let features: Vec<&str> = self.features.iter().map(String::as_str).collect();
        let mut enabled = [&["-all"][..], &EXTENSIONS, &features].concat();
        for (extension, option, feature) in OPTIONAL_EXTENSIONS {
            let agrees = features.is_empty() || feature.is_none_or(|name| features.contains(&name));
            if agrees && !self.lacking.contains(option) {
                enabled.push(extension);
            }
        }
        let mut flags = vec![
            "-Xclang".to_owned(),
            format!("-cl-ext={}", enabled.join(",+")),
        ];
        flags.push("-D__OPENCL_VERSION__=300".to_owned());
        let absent = HEADER_FEATURES
            .iter()
            .filter(|name| !enabled.contains(name));
        flags.extend(absent.map(|name| format!("-D__undef_{name}")));
        if self.lacking.contains("images") {
            flags.push("-U__IMAGE_SUPPORT__".to_owned());
        }
        let flags = flags.into_iter().map(OsString::from);
        flags.chain(self.clang_flags.iter().cloned()).collect()
    }

    /// For `clCompileProgram`, and for a library of such objects, which clang links.
    pub fn write_bitcode(&self) -> Result<(), Failure> {
        let Some((first, others)) = self.inputs.split_first() else {
            return Err(Failure::usage("there is no input"));
        };
        let mut flags = if is_source(first) {
            self.all_clang_flags()
        } else {
            Vec::new()
        };
        for other in others {
            flags.extend([
                "-Xclang".into(),
                "-mlink-bitcode-file".into(),
                "-Xclang".into(),
                other.into(),
            ]);
        }
        let loader = Loader::with_flags(self.clang.as_ref(), flags.iter().collect());
        output::write(
            self.output_path("a.bc"),
            &loader.compiled(first, &[])?.bytes,
        )
    }
}
