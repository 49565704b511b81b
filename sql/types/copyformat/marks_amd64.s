#include "textflag.h"

// SIXTEEN leaves in out a bit for each of 16 bytes that equals X4, X5, X6 or X7.
#define SIXTEEN(offset, out) \
	MOVOU    offset(SI), X0 \
	MOVO     X0, X1         \
	MOVO     X0, X2         \
	MOVO     X0, X3         \
	PCMPEQB  X4, X0         \
	PCMPEQB  X5, X1         \
	PCMPEQB  X6, X2         \
	PCMPEQB  X7, X3         \
	POR      X1, X0         \
	POR      X3, X2         \
	POR      X2, X0         \
	PMOVMSKB X0, out

// func mark(marks []uint64, data []byte, wanted [4]byte)
TEXT ·mark(SB), NOSPLIT, $0-52
	MOVQ marks_base+0(FP), DI
	MOVQ marks_len+8(FP), CX
	MOVQ data_base+24(FP), SI
	LEAQ wanted+48(FP), AX

	// Spread each wanted byte over a register.
	MOVSS     (AX), X0
	PUNPCKLBW X0, X0
	PUNPCKLWL X0, X0
	PSHUFD    $0x00, X0, X4
	PSHUFD    $0x55, X0, X5
	PSHUFD    $0xaa, X0, X6
	PSHUFD    $0xff, X0, X7
	TESTQ     CX, CX
	JZ        done

block:
	SIXTEEN(0, AX)
	SIXTEEN(16, BX)
	SIXTEEN(32, DX)
	SIXTEEN(48, R8)
	SHLQ $16, BX
	SHLQ $32, DX
	SHLQ $48, R8
	ORQ  BX, AX
	ORQ  R8, DX
	ORQ  DX, AX
	MOVQ AX, (DI)
	ADDQ $64, SI
	ADDQ $8, DI
	DECQ CX
	JNZ  block

done:
	RET
