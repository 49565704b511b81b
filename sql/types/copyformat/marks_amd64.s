#include "go_asm.h"
#include "textflag.h"

// FIND stores a bit for each byte of Y0 and Y1 that equals those of wanted.
#define FIND(wanted, word) \
	VPCMPEQB  wanted, Y0, Y2 \
	VPCMPEQB  wanted, Y1, Y3 \
	VPMOVMSKB Y2, AX         \
	VPMOVMSKB Y3, BX         \
	SHLQ      $32, BX        \
	ORQ       BX, AX         \
	MOVQ      AX, word(DI)

TEXT ·classifyAVX2(SB), NOSPLIT, $0-57
	MOVQ         blocks_base+0(FP), DI
	MOVQ         blocks_len+8(FP), CX
	MOVQ         data_base+24(FP), SI
	LEAQ         wanted+48(FP), AX
	VPBROADCASTB 0(AX), Y4
	VPBROADCASTB 1(AX), Y5
	VPBROADCASTB 2(AX), Y6
	VPBROADCASTB 3(AX), Y7

	// Y8 keeps the least bytes seen. As signed numbers, the plain ones are those above zero.
	VMOVDQU (SI), Y8

next:
	VMOVDQU (SI), Y0
	VMOVDQU 32(SI), Y1
	FIND(Y4, block_delimiters)
	FIND(Y5, block_quotes)
	FIND(Y6, block_lineEnds)
	FIND(Y7, block_otherBreaks)
	VPMINSB Y0, Y1, Y0
	VPMINSB Y0, Y8, Y8
	ADDQ    $const_blockBytes, SI
	ADDQ    $block__size, DI
	DECQ    CX
	JNZ     next

	VPXOR     Y0, Y0, Y0
	VPCMPGTB  Y0, Y8, Y8
	VPMOVMSKB Y8, AX
	CMPL      AX, $-1
	SETEQ     plain+56(FP)
	VZEROUPPER
	RET

// POSITION writes the place of the lowest mark in AX, and clears that.
#define POSITION(offset) \
	TZCNTQ AX, DX         \
	BLSRQ  AX, AX         \
	ADDL   R8, DX         \
	MOVL   DX, offset(DI)

TEXT ·positionsBMI(SB), NOSPLIT, $0-64
	MOVQ out_base+0(FP), DI
	MOVQ marks_base+24(FP), SI
	MOVQ marks_len+32(FP), CX
	MOVL base+48(FP), R8

word:
	MOVQ    (SI), AX
	POPCNTQ AX, BX
	LEAQ    (DI)(BX*4), BX

eight:
	POSITION(0)
	POSITION(4)
	POSITION(8)
	POSITION(12)
	POSITION(16)
	POSITION(20)
	POSITION(24)
	POSITION(28)
	ADDQ $32, DI
	CMPQ DI, BX
	JB   eight

	MOVQ BX, DI
	ADDQ $8, SI
	ADDL $const_blockBytes, R8
	DECQ CX
	JNZ  word

	SUBQ out_base+0(FP), DI
	SHRQ $2, DI
	MOVQ DI, count+56(FP)
	RET
