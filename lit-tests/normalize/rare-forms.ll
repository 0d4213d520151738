; Rare forms give valid modules, in the oldest version of SPIR-V and with every extension.
; RUN: split-file %s %t
; RUN: for case in %t/*.ll; do %translate $case --spirv-max-version=1.0 > /dev/null || exit; done
; RUN: for case in %t/*.ll; do %translate $case --spirv-ext=+all > /dev/null || exit; done

;--- empty-types.ll
%E = type {}
%Z = type { [0 x i32] }
@e = addrspace(1) global %E zeroinitializer
@z = addrspace(1) global [0 x i32] zeroinitializer
@x = external addrspace(1) global [0 x i32]
@zz = addrspace(1) global [3 x [0 x i8]] undef
@l = internal addrspace(3) global [4 x i24] undef
@lb = internal addrspace(3) global i1 poison
define %Z @f(%E %a, [0 x i8] %b, ptr byval(%Z) %p, i1 %c, [2 x {}] %d) {
  %m = alloca {}
  %n = alloca i32, i32 0
  store {} zeroinitializer, ptr %m
  %w = load %E, ptr addrspace(1) @e
  %s = select i1 %c, %E %a, %E %w
  %t = select i1 %c, [2 x {}] %d, [2 x {}] poison
  %u = freeze [0 x i8] %b
  %i = getelementptr [0 x i32], ptr addrspace(1) @x, i32 0, i32 5
  %v = load i32, ptr addrspace(1) %i
  %j = getelementptr %Z, ptr addrspace(1) @zz, i32 %v
  %k = getelementptr %E, ptr addrspace(1) %j, i32 %v
  store i32 %v, ptr addrspace(1) %k
  store i1 %c, ptr addrspace(3) @lb
  store i24 5, ptr addrspace(3) @l
  %r = load %Z, ptr %p
  ret %Z %r
}

;--- initializers.ll
@many.bytes = addrspace(1) global <4096 x i129> splat (i129 -3)
@a = addrspace(1) global [4 x i32] zeroinitializer
@b = addrspace(1) global <2 x ptr addrspace(1)> <ptr addrspace(1) @a, ptr addrspace(1) null>
@c = addrspace(1) global i128 ptrtoint (ptr addrspace(1) @a to i128)
@d = addrspace(1) global i32 trunc (i64 sub (i64 ptrtoint (ptr addrspace(1) @a to i64), i64 ptrtoint (ptr addrspace(1) @b to i64)) to i32)
@e = addrspace(1) global ptr addrspace(3) addrspacecast (ptr addrspace(1) null to ptr addrspace(3))
@f = addrspace(1) global ptr addrspace(4) addrspacecast (ptr null to ptr addrspace(4))
@g = addrspace(1) global <2 x i32> bitcast (i64 ptrtoint (ptr addrspace(1) @a to i64) to <2 x i32>)
@h = addrspace(1) global ptr addrspace(1) inttoptr (i24 5 to ptr addrspace(1))
@i = addrspace(1) global ptr addrspace(5) addrspacecast (ptr addrspace(1) @a to ptr addrspace(5))
@j = addrspace(1) global <2 x i64> <i64 ptrtoint (ptr addrspace(1) @a to i64), i64 1>
@k = addrspace(1) global [2 x <3 x i1>] [<3 x i1> <i1 1, i1 0, i1 undef>, <3 x i1> splat (i1 1)]
@m = addrspace(1) global { ptr addrspace(1), [100000 x i32] } { ptr addrspace(1) getelementptr (i8, ptr addrspace(1) null, i64 8), [100000 x i32] zeroinitializer }
@n = addrspace(1) global ptr addrspace(1) inttoptr (i1 true to ptr addrspace(1))

;--- addresses-in-operands.ll
@a = addrspace(1) global [4 x i32] zeroinitializer
define void @f(ptr %p, i1 %c, <2 x i64> %i) {
e:
  store <2 x ptr addrspace(1)> <ptr addrspace(1) @a, ptr addrspace(1) getelementptr (i8, ptr addrspace(1) @a, i64 4)>, ptr %p
  store {i1, ptr addrspace(1)} {i1 1, ptr addrspace(1) @a}, ptr %p
  store <2 x ptr addrspace(1)> <ptr addrspace(1) @a, ptr addrspace(1) @a>, ptr %p
  %g = getelementptr {i32, i24}, ptr %p, <2 x i64> %i, <2 x i32> <i32 1, i32 1>
  %h = addrspacecast <2 x ptr> %g to <2 x ptr addrspace(2)>
  %b = ptrtoint <2 x ptr addrspace(2)> %h to <2 x i1>
  store <2 x i1> %b, ptr %p
  %one = bitcast ptr %p to <1 x ptr>
  %back = bitcast <1 x ptr> %one to ptr
  br i1 %c, label %x, label %y
x:
  br label %y
y:
  %v = phi {ptr addrspace(1), i128} [{ptr addrspace(1) @a, i128 5}, %e], [poison, %x]
  store {ptr addrspace(1), i128} %v, ptr %back
  ret void
}

;--- atomics.ll
define void @f(ptr addrspace(1) %p, ptr addrspace(3) %l, ptr addrspace(4) %g, ptr %q, ptr addrspace(2) %c) {
  %a = atomicrmw xchg ptr addrspace(1) %p, ptr addrspace(1) %p seq_cst
  %b = cmpxchg weak volatile ptr addrspace(3) %l, ptr %q, ptr null monotonic seq_cst
  %d = atomicrmw fadd ptr addrspace(4) %g, <2 x half> splat (half 1.0) monotonic
  %e = atomicrmw fmax ptr addrspace(4) %g, <2 x float> splat (float 1.0) syncscope("singlethread") monotonic
  %f = load atomic ptr, ptr addrspace(4) %g unordered, align 8
  store atomic ptr %f, ptr addrspace(1) %p seq_cst, align 8
  %h = load atomic i32, ptr addrspace(2) %c acquire, align 4
  %i = cmpxchg ptr %q, i128 1, i128 2 monotonic monotonic
  %j = atomicrmw fmin ptr addrspace(3) %l, double 1.0 acq_rel
  fence syncscope("singlethread") acquire
  ret void
}

;--- intrinsics.ll
define void @f(ptr %p, <6 x float> %v, half %h, i64 %n, <5 x i1> %m, <4 x ptr> %ps, double %d) {
  %a = call <6 x float> @llvm.powi.v6f32.i32(<6 x float> %v, i32 3)
  %b = call {<6 x float>, <6 x float>} @llvm.sincos.v6f32(<6 x float> %a)
  store {<6 x float>, <6 x float>} %b, ptr %p
  %c = call half @llvm.ldexp.f16.i64(half %h, i64 %n)
  %c2 = call half @llvm.powi.f16.i16(half %c, i16 3)
  %c3 = call {half, i16} @llvm.frexp.f16.i16(half %c2)
  store {half, i16} %c3, ptr %p
  %s = call ptr @llvm.stacksave.p0()
  call void @llvm.stackrestore.p0(ptr %s)
  %t = call ptr @llvm.invariant.start.p0(i64 4, ptr %p)
  call void @llvm.invariant.end.p0(ptr %t, i64 4, ptr %p)
  call void @llvm.experimental.memset.pattern.p0.i128.i64(ptr %p, i128 5, i64 %n, i1 false)
  call void @llvm.assume(i1 true) ["align"(ptr %p, i64 8)]
  call void (...) @llvm.fake.use(i64 %n, <5 x i1> %m)
  call void @llvm.experimental.noalias.scope.decl(metadata !0)
  %x = call i8 @llvm.experimental.cttz.elts.i8.v5i1(<5 x i1> %m, i1 true)
  %y = call <5 x i8> @llvm.stepvector.v5i8()
  %z = call i8 @llvm.experimental.vector.extract.last.active.v5i8(<5 x i8> %y, <5 x i1> %m, i8 %x)
  %w = call <5 x i1> @llvm.experimental.vector.match.v5i8.v5i8(<5 x i8> %y, <5 x i8> %y, <5 x i1> %m)
  call void @llvm.experimental.vector.histogram.add.v4p0.i8(<4 x ptr> %ps, i8 %z, <4 x i1> <i1 1, i1 0, i1 1, i1 poison>)
  %vl = call <5 x i8> @llvm.vp.load.v5i8.p0(ptr align 4 %p, <5 x i1> %w, i32 3)
  %vc = call <5 x i1> @llvm.vp.icmp.v5i8(<5 x i8> %vl, <5 x i8> %y, metadata !"slt", <5 x i1> %w, i32 3)
  %va = call <5 x i8> @llvm.vp.abs.v5i8(<5 x i8> %vl, i1 false, <5 x i1> %vc, i32 3)
  call void @llvm.vp.store.v5i8.p0(<5 x i8> %va, ptr %p, <5 x i1> %vc, i32 3)
  %ml = call <6 x float> @llvm.matrix.column.major.load.v6f32.i64(ptr %p, i64 %n, i1 false, i32 2, i32 3)
  call void @llvm.matrix.column.major.store.v6f32.i64(<6 x float> %ml, ptr %p, i64 %n, i1 false, i32 3, i32 2)
  call void @llvm.masked.store.v4p0.p0(<4 x ptr> %ps, ptr align 8 %p, <4 x i1> <i1 1, i1 0, i1 1, i1 0>)
  %k = call i1 @llvm.is.constant.i64(i64 %n)
  %e = call i1 @llvm.expect.with.probability.i1(i1 %k, i1 true, double 0.5)
  %hh = call i16 @llvm.convert.to.fp16.f64(double %d)
  %an = call i16 @llvm.annotation.i16.p0(i16 %hh, ptr null, ptr null, i32 0)
  store i16 %an, ptr %p
  ret void
}
!0 = !{!1}
!1 = distinct !{!1, !2}
!2 = distinct !{!2}

;--- mismatched-calls.ll
define void @v(i64 %a, {i32, float} %s, ptr addrspace(1) %p, <2 x i32> %w) { ret void
}
define i24 @r() { ret i24 1
}
define void @f(ptr %p) {
  %a = call i32 @v(ptr %p, i64 1, ptr %p)
  %b = call {i8, i8} @r(i32 1)
  call void (i64, ...) @v(i64 1, double 2.0)
  %c = call i1 @r()
  store {i8,i8} %b, ptr %p
  ret void
}

;--- select-of-images.ll
declare spir_func <4 x float> @_Z11read_imagef14ocl_image2d_roDv2_i(target("spirv.Image", void, 1, 0, 0, 0, 0, 0, 0), <2 x i32>)
define spir_kernel void @k(target("spirv.Image", void, 1, 0, 0, 0, 0, 0, 0) %a, target("spirv.Image", void, 1, 0, 0, 0, 0, 0, 0) %b, i1 %c, ptr addrspace(1) %o) {
  %s = select i1 %c, target("spirv.Image", void, 1, 0, 0, 0, 0, 0, 0) %a, target("spirv.Image", void, 1, 0, 0, 0, 0, 0, 0) %b
  %v = call spir_func <4 x float> @_Z11read_imagef14ocl_image2d_roDv2_i(target("spirv.Image", void, 1, 0, 0, 0, 0, 0, 0) %s, <2 x i32> zeroinitializer)
  store <4 x float> %v, ptr addrspace(1) %o
  ret void
}
