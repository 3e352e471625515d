//go:build !purego

#include "textflag.h"

#define SPLAT(value, x, y) \
	MOVL         value, AX; \
	VMOVD        AX, x;     \
	VPBROADCASTB x, y

// FIND sets a bit in the register for each mark among 32 bytes.
#define FIND(offset, bits) \
	VMOVDQU   offset(SI), Y0; \
	VPMINUB   Y0, Y10, Y1;    \
	VPCMPEQB  Y0, Y1, Y1;     \
	VPCMPEQB  Y0, Y11, Y2;    \
	VPCMPEQB  Y0, Y12, Y3;    \
	VPCMPEQB  Y0, Y13, Y4;    \
	VPCMPEQB  Y0, Y14, Y5;    \
	VPOR      Y2, Y3, Y2;     \
	VPOR      Y4, Y5, Y4;     \
	VPOR      Y1, Y2, Y1;     \
	VPOR      Y1, Y4, Y1;     \
	VPMOVMSKB Y1, bits

// EMIT stores the lowest mark in AX. If none is left it stores junk, which later
// marks overwrite; that is cheaper than a branch that cannot be predicted.
#define EMIT(offset) \
	TZCNTQ  AX, BX;          \
	BLSRQ   AX, AX;          \
	MOVBLZX (SI)(BX*1), DX;  \
	SHLL    $8, BX;          \
	ADDL    R8, DX;          \
	ADDL    DX, BX;          \
	MOVL    BX, offset(DI)

#define EMIT4 \
	EMIT(0);      \
	EMIT(4);      \
	EMIT(8);      \
	EMIT(12);     \
	ADDQ $16, DI

// func scanVectors(marks *mark, text *byte, size int, delimiter, quote byte) int
TEXT ·scanVectors(SB), NOSPLIT, $0-40
	MOVQ    marks+0(FP), DI
	MOVQ    text+8(FP), SI
	MOVQ    size+16(FP), CX
	MOVBLZX delimiter+24(FP), BX
	MOVBLZX quote+25(FP), DX
	SPLAT($0x1f, X10, Y10)
	SPLAT($0x5c, X11, Y11)
	SPLAT($0xef, X12, Y12)
	SPLAT(BX, X13, Y13)
	SPLAT(DX, X14, Y14)
	MOVL    $0x100, R8 // the offset after the block's first byte, shifted

block:
	FIND(0, AX)
	FIND(32, BX)
	SHLQ    $32, BX
	ORQ     BX, AX
	POPCNTQ AX, R9
	LEAQ    (DI)(R9*4), R9
	EMIT4
	EMIT4

more:
	EMIT4
	TESTQ AX, AX
	JNZ   more
	MOVQ  R9, DI
	ADDQ  $64, SI
	ADDL  $0x4000, R8
	SUBQ  $64, CX
	JG    block

	SUBQ marks+0(FP), DI
	SHRQ $2, DI
	MOVQ DI, ret+32(FP)
	VZEROUPPER
	RET
