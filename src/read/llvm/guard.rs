//! LLVM's process-wide hooks for errors that it cannot return from. Only a program may set them, never a library.

use std::ffi::{CStr, c_char, c_void};
use std::ptr::null_mut;
use std::sync::OnceLock;

use inkwell::llvm_sys::error_handling::LLVMInstallFatalErrorHandler;

/// Told the cause. It must not allocate.
type Handler = fn(&[u8]) -> !;

static HANDLER: OnceLock<Handler> = OnceLock::new();

// LLVM's C API has no counterpart of these.
unsafe extern "C" {
    #[link_name = "_ZN4llvm31install_bad_alloc_error_handlerEPFvPvPKcbES0_"]
    fn install_bad_alloc_error_handler(
        handler: extern "C" fn(*mut c_void, *const c_char, bool),
        data: *mut c_void,
    );
    #[link_name = "_ZSt15set_new_handlerPFvvE"]
    fn set_new_handler(handler: extern "C" fn()) -> *const c_void;
    #[link_name = "_ZSt13set_terminatePFvvE"]
    fn set_terminate(handler: extern "C" fn()) -> *const c_void;
}

/// Calls `handler` where LLVM or the C++ runtime would print and abort. The first handler given stays.
pub fn on_fatal_llvm_error(handler: Handler) {
    if HANDLER.set(handler).is_ok() {
        // SAFETY: the functions have the types that their mangled names spell, and are set only once.
        unsafe {
            LLVMInstallFatalErrorHandler(Some(on_fatal_error));
            install_bad_alloc_error_handler(on_failed_malloc, null_mut());
            set_new_handler(on_failed_new);
            set_terminate(on_exception);
        }
    }
}

fn stop(cause: &[u8]) {
    HANDLER.wait()(cause)
}

extern "C" fn on_fatal_error(reason: *const c_char) {
    // SAFETY: LLVM passes a C string.
    stop(unsafe { CStr::from_ptr(reason) }.to_bytes().trim_ascii());
}

extern "C" fn on_failed_malloc(_: *mut c_void, _: *const c_char, _: bool) {
    on_failed_new();
}

extern "C" fn on_failed_new() {
    stop(b"out of memory");
}

extern "C" fn on_exception() {
    stop(b"a C++ exception");
}
