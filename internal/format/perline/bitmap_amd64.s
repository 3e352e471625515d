//go:build !purego

#include "textflag.h"

#define SPLAT(value, x, y) \
	MOVL         value, AX; \
	VMOVD        AX, x;     \
	VPBROADCASTB x, y

// MARK stores the bits of 32 bytes. A byte is a control byte if it equals the lesser of itself and 0x1f.
#define MARK(from, to) \
	VMOVDQU   from(SI), Y0; \
	VPMINUB   Y0, Y10, Y1;  \
	VPCMPEQB  Y0, Y1, Y1;   \
	VPCMPEQB  Y0, Y11, Y2;  \
	VPCMPEQB  Y0, Y12, Y3;  \
	VPCMPEQB  Y0, Y13, Y4;  \
	VPCMPEQB  Y0, Y14, Y5;  \
	VPOR      Y2, Y3, Y2;   \
	VPOR      Y4, Y5, Y4;   \
	VPOR      Y1, Y2, Y1;   \
	VPOR      Y1, Y4, Y1;   \
	VPMOVMSKB Y1, AX;       \
	MOVL      AX, to(DI)

// func markVectors(bitmap, text *byte, size int, a, b byte)
TEXT ·markVectors(SB), NOSPLIT, $0-26
	MOVQ    bitmap+0(FP), DI
	MOVQ    text+8(FP), SI
	MOVQ    size+16(FP), CX
	MOVBLZX a+24(FP), BX
	MOVBLZX b+25(FP), DX
	SPLAT($0x1f, X10, Y10)
	SPLAT($0x22, X11, Y11)
	SPLAT($0x5c, X12, Y12)
	SPLAT(BX, X13, Y13)
	SPLAT(DX, X14, Y14)

vector:
	MARK(0, 0)
	MARK(32, 4)
	ADDQ $64, SI
	ADDQ $8, DI
	SUBQ $64, CX
	JG   vector

	VZEROUPPER
	RET
