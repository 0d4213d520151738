//! The names that a driver may take for one of its own functions.
//!
//! Most drivers turn a module back into LLVM IR, where a name alone says that a function is a
//! builtin or the C library's. They then fold or replace its calls, even if it has a body.

use std::sync::LazyLock;

use hashbrown::HashSet;

use super::demangle::demangle;
use super::overload;

/// Intrinsics, and what readers of SPIR-V make of its instructions.
const PREFIXES: [&str; 3] = ["llvm.", "spirv.", "_ZN2cl7__spirv"];

/// The mangled names of C++'s `new`, `delete` and `terminate`, and of vector variants.
const MANGLED_PREFIXES: [&str; 6] = ["_Znw", "_Zna", "_Zdl", "_Zda", "_ZSt9terminate", "_ZGV"];

/// Drivers have more builtins in these families than we know. PoCL renames its own to `_cl_sin`.
const BUILTIN_PREFIXES: [&str; 6] = ["_", "amd_", "arm_", "intel_", "sub_group_", "work_group_"];

/// Each also has a form for `float` that ends in `f`, and one for `long double` that ends in `l`.
const MATH_LIBRARY: &str = "acos acosh asin asinh atan atan2 atanh cabs cbrt ceil copysign cos cosh erf erfc exp exp10 \
    exp2 expm1 fabs fdim floor fma fmax fmaximum fmaximum_num fmin fminimum fminimum_num fmod frexp hypot ilogb ldexp \
    lgamma llrint llround log log10 log1p log2 logb lrint lround modf nan nearbyint nextafter nexttoward pow remainder \
    remquo rint round roundeven scalbln scalbn sin sincos sinh sqrt tan tanh tgamma trunc";

/// The other functions of C and POSIX whose meaning LLVM's optimizer knows.
const C_LIBRARY: &str = "abort abs access aligned_alloc atexit atof atoi atol atoll bcmp bcopy bzero calloc chmod chown \
    clearerr closedir ctermid execl execle execlp execv execvP execve execvp execvpe exit fclose fdopen feof \
    ferror fflush ffs ffsl ffsll fgetc fgetc_unlocked fgetpos fgets fgets_unlocked fileno fiprintf flockfile fls flsl flsll \
    fopen fopen64 fork fprintf fputc fputc_unlocked fputs fputs_unlocked fread fread_unlocked free fscanf fseek fseeko \
    fseeko64 fsetpos fstat fstat64 fstatvfs fstatvfs64 ftell ftello ftello64 ftrylockfile funlockfile fwrite fwrite_unlocked \
    getc getc_unlocked getchar getchar_unlocked getenv getitimer getlogin_r getpwnam gets gettimeofday htonl htons iprintf \
    isascii isdigit labs lchown llabs lstat lstat64 malloc memalign memccpy memchr memcmp memcpy memmove mempcpy memrchr \
    memset memset_pattern16 memset_pattern4 memset_pattern8 mkdir mktime ntohl ntohs open open64 opendir pclose perror popen \
    posix_memalign pread printf putc putc_unlocked putchar putchar_unlocked puts pvalloc pwrite qsort read readlink realloc \
    reallocarray reallocf realpath remove rename rewind rmdir scanf setbuf setitimer setvbuf siprintf snprintf sprintf sscanf \
    stat stat64 statvfs statvfs64 stpcpy stpncpy strcasecmp strcat strchr strcmp strcoll strcpy strcspn strdup strlcat strlcpy \
    strlen strncasecmp strncat strncmp strncpy strndup strnlen strpbrk strrchr strspn strstr strtod strtof strtok strtok_r \
    strtol strtold strtoll strtoul strtoull strxfrm system times tmpfile tmpfile64 toascii uname ungetc unlink unsetenv utime \
    utimes valloc vec_calloc vec_free vec_malloc vec_realloc vfprintf vfscanf vprintf vscanf vsnprintf vsprintf vsscanf \
    wcslen write";

/// Whether a driver may give a function of this name another meaning than its body's.
pub fn is_reserved(symbol: &[u8]) -> bool {
    let starts_with_any = |name: &[u8], prefixes: &[&str]| {
        prefixes
            .iter()
            .any(|prefix| name.starts_with(prefix.as_bytes()))
    };
    if starts_with_any(symbol, &PREFIXES) || starts_with_any(symbol, &MANGLED_PREFIXES) {
        return true;
    }
    if let Some((name, _)) = demangle(symbol) {
        return starts_with_any(name, &BUILTIN_PREFIXES) || overload::has_name(name);
    }
    if symbol.starts_with(b"_") {
        // C leaves these to the implementation. Ours and clang's mean nothing to a driver.
        return !starts_with_any(symbol, &["_Z", "__llvm2spv_", "__clang_ocl_kern_imp_"]);
    }
    is_in_c_library(symbol)
}

fn is_in_c_library(name: &[u8]) -> bool {
    type Names = LazyLock<HashSet<&'static [u8]>>;
    fn set_of(list: &'static str) -> HashSet<&'static [u8]> {
        list.split(' ').map(str::as_bytes).collect()
    }
    static MATH: Names = LazyLock::new(|| set_of(MATH_LIBRARY));
    static OTHERS: Names = LazyLock::new(|| set_of(C_LIBRARY));
    let is_other_precision = match name.split_last() {
        Some((b'f' | b'l', stem)) => MATH.contains(stem),
        _ => false,
    };
    is_other_precision || MATH.contains(name) || OTHERS.contains(name)
}
