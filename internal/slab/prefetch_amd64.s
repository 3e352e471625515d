//go:build !purego

#include "textflag.h"

// func prefetch(base unsafe.Pointer, size uintptr, indexes []uint32)
TEXT ·prefetch(SB), NOSPLIT, $0-40
	MOVQ  base+0(FP), DI
	MOVQ  size+8(FP), DX
	MOVQ  indexes_base+16(FP), SI
	MOVQ  indexes_len+24(FP), CX
	TESTQ CX, CX
	JZ    done

next:
	MOVL       (SI), AX
	IMULQ      DX, AX
	PREFETCHT0 (DI)(AX*1)
	ADDQ       $4, SI
	DECQ       CX
	JNZ        next

done:
	RET
