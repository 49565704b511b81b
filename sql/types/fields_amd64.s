#include "go_asm.h"
#include "textflag.h"

// The kernels keep the next result in DI and the end of them in R8, the data in
// SI, the next field's bounds in R9 and R10, and the step between bounds in R11.
// A result has 1<<shift bytes.
#define START_WALK(shift) \
	MOVQ out_base+0(FP), DI       \
	MOVQ out_len+8(FP), R8        \
	SHLQ $shift, R8               \
	ADDQ DI, R8                   \
	MOVQ walk+24(FP), AX          \
	MOVQ fieldWalk_data(AX), SI   \
	MOVQ fieldWalk_before(AX), R9 \
	MOVQ fieldWalk_after(AX), R10 \
	MOVQ step+32(FP), R11

// FIELD leaves the field's position in AX and its length in CX.
#define FIELD \
	MOVLQSX (R9), AX  \
	MOVLQSX (R10), CX \
	INCQ    AX        \
	SUBQ    AX, CX

// NEXT goes on to the next field if there is one.
#define NEXT(label) \
	ADDQ R11, R9  \
	ADDQ R11, R10 \
	CMPQ DI, R8   \
	JB   label

// STORE writes AX as the result, and goes on.
#define STORE(label) \
	MOVQ AX, (DI) \
	ADDQ $8, DI   \
	NEXT(label)

// DONE returns the number of results.
#define DONE(shift) \
	SUBQ out_base+0(FP), DI \
	SHRQ $shift, DI         \
	MOVQ DI, done+48(FP)    \
	VZEROUPPER              \
	RET

// SPREAD repeats a 32-bit constant over a register.
#define SPREAD(value, register) \
	MOVL         $value, AX \
	VMOVD        AX, X0     \
	VPBROADCASTD X0, register

TEXT ·readPointedAVX2(SB), NOSPLIT, $0-48
	START_WALK(3)
	MOVQ tables+40(FP), R12
	SPREAD(0x30303030, X8)  // '0'
	SPREAD(0x1e1e1e1e, X9)  // '.' ^ '0'
	SPREAD(0x09090909, X10)
	SPREAD(0x010a010a, X11) // 10, 1
	SPREAD(0x00010064, X12) // 100, 1
	SPREAD(0x00012710, X13) // 10000, 1

field:
	// BX is 1 for a minus sign, which is then skipped.
	FIELD
	XORL  BX, BX
	CMPB  (SI)(AX*1), $'-'
	SETEQ BX
	ADDQ  BX, AX
	SUBQ  BX, CX
	LEAQ  -1(CX), DX
	CMPQ  DX, $const_pointedBytes
	JAE   miss

	// Move the digits to the end of X0, and close up the first point.
	VPXOR     (SI)(AX*1), X8, X0
	VPSHUFB   numberConstants_align(R12)(CX*1), X0, X0
	VPCMPEQB  X9, X0, X1
	VPMOVMSKB X1, DX
	ORL       $(1<<const_pointedBytes), DX
	TZCNTL    DX, DX
	LEAQ      (DX)(DX*1), AX
	VPSHUFB   numberConstants_remove(R12)(AX*8), X0, X0

	// Only digits may be left, and at least one.
	VPSUBUSB X10, X0, X1
	VPTEST   X1, X1
	JNZ      miss
	CMPL     DX, $const_pointedBytes
	SBBL     $0, CX
	JZ       miss

	// Join them into two numbers of eight digits, and those into one.
	VPMADDUBSW X11, X0, X0
	VPMADDWD   X12, X0, X0
	VPACKUSDW  X0, X0, X0
	VPMADDWD   X13, X0, X0
	VMOVQ      X0, CX
	MOVL       CX, AX
	SHRQ       $32, CX
	IMUL3Q     $100000000, AX, AX
	ADDQ       CX, AX

	LEAQ (BX)(AX*2), AX
	SHLQ $const_tailBits, AX
	ADDQ $const_pointedBytes, AX
	SUBQ DX, AX

store:
	STORE(field)
	RET

miss:
	MOVQ $const_notPointed, AX
	JMP  store

// The lengths of a date, of one with minutes, and of one with seconds and up to six more digits.
#define TIMESTAMP_LENGTHS (1<<10 | 1<<16 | 0xff<<19)

TEXT ·readTimestampsAVX2(SB), NOSPLIT, $0-56
	START_WALK(3)
	MOVQ    $0, missed+48(FP)
	MOVQ    tables+40(FP), R12
	VMOVDQU timestampConstants_pattern(R12), Y8
	VMOVDQU timestampConstants_limits(R12), Y9
	VMOVDQU timestampConstants_letterT(R12), Y10
	VMOVDQU timestampConstants_gather(R12), Y11
	VMOVDQU timestampConstants_weights(R12), Y12
	SPREAD(0x010a010a, Y13) // 10, 1
	LEAQ    ·monthStarts(SB), R13

field:
	FIELD
	CMPQ CX, $32
	JAE  miss
	MOVL $TIMESTAMP_LENGTHS, DX
	BTL  CX, DX
	JNC  miss

	// Check the shape, with zeros for the parts that are left out.
	NEGQ     CX
	VPXOR    (SI)(AX*1), Y8, Y0
	VPAND    (timestampConstants_keep+32)(R12)(CX*1), Y0, Y0
	VPCMPEQB Y10, Y0, Y1
	VPANDN   Y0, Y1, Y0
	VPSUBUSB Y9, Y0, Y1
	VPTEST   Y1, Y1
	JNZ      miss

	VPSHUFB    Y11, Y0, Y0
	VPMADDUBSW Y13, Y0, Y0
	VPMADDWD   Y12, Y0, Y0

	// Find the month in monthStarts, and leave the date in AX.
	VMOVQ   X0, BX
	MOVL    BX, AX
	SHRQ    $32, BX
	MOVBLZX BX, CX
	SHRL    $8, BX
	DECL    BX
	CMPL    BX, $12
	JAE     miss
	SUBL    $const_firstCommonYear, AX
	CMPL    AX, $const_commonYears
	JAE     miss
	LEAL    (AX)(AX*2), AX
	LEAL    (BX)(AX*4), BX
	MOVLQSX (R13)(BX*4), AX
	MOVL    4(R13)(BX*4), DX
	SUBL    AX, DX
	DECL    CX
	CMPL    CX, DX
	JAE     miss
	ADDQ    CX, AX

	// Go from days to seconds, centiseconds and microseconds.
	VPEXTRD      $2, X0, DX
	CMPL         DX, $const_secondsPerDay
	JAE          miss
	IMUL3Q       $const_secondsPerDay, AX, AX
	ADDQ         DX, AX
	VEXTRACTI128 $1, Y0, X0
	VMOVQ        X0, BX
	MOVL         BX, CX
	SHRQ         $32, BX
	IMUL3Q       $100, AX, AX
	ADDQ         CX, AX
	IMUL3Q       $10000, AX, AX
	ADDQ         BX, AX

store:
	STORE(field)
	VZEROUPPER
	RET

miss:
	INCQ missed+48(FP)
	MOVQ $const_missedTime, AX
	JMP  store

// LANE puts the next field's first eight bytes, and its bounds, in all lanes of three registers.
#define LANE(word, before, after) \
	MOVLQSX      (R9), AX          \
	VPBROADCASTQ 1(SI)(AX*1), word \
	VPBROADCASTD (R9), before      \
	VPBROADCASTD (R10), after      \
	ADDQ         R11, R9           \
	ADDQ         R11, R10

// BLEND adds the next field to Y0, Y1 and Y2, in the lane whose halves the mask has.
#define BLEND(mask) \
	LANE(Y3, Y4, Y5)           \
	VPBLENDD $mask, Y3, Y0, Y0 \
	VPBLENDD $mask, Y4, Y1, Y1 \
	VPBLENDD $mask, Y5, Y2, Y2

TEXT ·readShortIntsAVX2(SB), NOSPLIT, $0-56
	START_WALK(3)
	SPREAD(0x30303030, Y8)  // '0'
	SPREAD(0x09090909, Y9)
	SPREAD(0x010a010a, Y10) // 10, 1
	SPREAD(0x00010064, Y11) // 100, 1
	SPREAD(10000, Y12)
	SPREAD(9, Y13)
	VPBROADCASTQ greatest+40(FP), Y14

four:
	LANE(Y0, Y1, Y2)
	BLEND(0x0c)
	BLEND(0x30)
	BLEND(0xc0)

	// Y1 is how many bytes a field lacks of eight, and Y6 gathers what is amiss.
	VPSUBD   Y2, Y1, Y1
	VPADDD   Y13, Y1, Y1
	VPSRLD   $3, Y1, Y6
	VPSRLQ   $29, Y1, Y1
	VPXOR    Y8, Y0, Y0
	VPSLLVQ  Y1, Y0, Y0
	VPSUBUSB Y9, Y0, Y2
	VPOR     Y2, Y6, Y6

	VPMADDUBSW Y10, Y0, Y0
	VPMADDWD   Y11, Y0, Y0
	VPSRLQ     $32, Y0, Y1
	VPMULUDQ   Y12, Y0, Y0
	VPADDQ     Y1, Y0, Y0
	VPCMPGTQ   Y14, Y0, Y2
	VPOR       Y2, Y6, Y6
	VPTEST     Y6, Y6
	JNZ        stop
	VMOVDQU    Y0, (DI)
	ADDQ       $32, DI
	CMPQ       DI, R8
	JB         four

stop:
	DONE(3)

// func readUUIDsAVX2(out [][uuidBytes]byte, walk *fieldWalk, step int, gather *[2][32]byte) (done int)
TEXT ·readUUIDsAVX2(SB), NOSPLIT, $0-56
	START_WALK(4)
	MOVQ    gather+40(FP), R12
	VMOVDQU (R12), Y6
	VMOVDQU 32(R12), Y7
	SPREAD(0x30303030, Y8)  // '0'
	SPREAD(0x09090909, Y9)
	SPREAD(0x20202020, Y10) // to lower case
	SPREAD(0x61616161, Y11) // 'a'
	SPREAD(0x05050505, Y12)
	SPREAD(0x0a0a0a0a, Y13)
	SPREAD(0x01100110, Y14) // 16, 1
	SPREAD(0x2d2d2d2d, Y5)  // '-'

field:
	FIELD
	CMPQ CX, $36
	JNE  stop

	// Y1 has the dashes, and the digits that Y0 lacks.
	VMOVDQU     (SI)(AX*1), X0
	VINSERTI128 $1, 20(SI)(AX*1), Y0, Y0
	VMOVDQU     2(SI)(AX*1), Y1
	VPCMPEQB    Y5, Y1, Y2
	VPMOVMSKB   Y2, DX
	CMPL        DX, $(1<<6|1<<11|1<<16|1<<21)
	JNE         stop
	VPSHUFB     Y6, Y0, Y0
	VPSHUFB     Y7, Y1, Y1
	VPOR        Y1, Y0, Y0

	// Y0 counts from 0 and Y1 from a. One of them must be in range.
	VPOR     Y10, Y0, Y1
	VPSUBB   Y11, Y1, Y1
	VPSUBB   Y8, Y0, Y0
	VPSUBUSB Y9, Y0, Y2
	VPSUBUSB Y12, Y1, Y3
	VPMINUB  Y2, Y3, Y2
	VPTEST   Y2, Y2
	JNZ      stop

	VPADDUSB     Y13, Y1, Y1
	VPMINUB      Y1, Y0, Y0
	VPMADDUBSW   Y14, Y0, Y0
	VEXTRACTI128 $1, Y0, X1
	VPACKUSWB    X1, X0, X0
	VMOVDQU      X0, (DI)
	ADDQ         $const_uuidBytes, DI
	NEXT(field)

stop:
	DONE(4)

// func readLongIntsAVX2(out []int64, walk *fieldWalk, step int, tables *numberConstants) (done int)
TEXT ·readLongIntsAVX2(SB), NOSPLIT, $0-56
	START_WALK(3)
	MOVQ tables+40(FP), R12
	SPREAD(0x30303030, Y8)  // '0'
	SPREAD(0x09090909, Y10)
	SPREAD(0x010a010a, Y11) // 10, 1
	SPREAD(0x00010064, Y12) // 100, 1
	SPREAD(0x00012710, Y13) // 10000, 1
	MOVQ $10000000000000000, R13

field:
	FIELD
	LEAQ -1(CX), DX
	CMPQ DX, $const_longDigits
	JAE  stop

	// The low half of Y0 ends with the last BX digits, 16 at most, and the high half with those before them.
	MOVL        $16, BX
	CMPQ        CX, BX
	CMOVQLT     CX, BX
	SUBQ        BX, CX
	VPXOR       (SI)(AX*1), X8, X1
	ADDQ        CX, AX
	VPXOR       (SI)(AX*1), X8, X0
	VPSHUFB     numberConstants_align(R12)(CX*1), X1, X1
	VPSHUFB     numberConstants_align(R12)(BX*1), X0, X0
	VINSERTI128 $1, X1, Y0, Y0
	VPSUBUSB    Y10, Y0, Y1
	VPTEST      Y1, Y1
	JNZ         stop

	VPMADDUBSW   Y11, Y0, Y0
	VPMADDWD     Y12, Y0, Y0
	VPACKUSDW    Y0, Y0, Y0
	VPMADDWD     Y13, Y0, Y0
	VEXTRACTI128 $1, Y0, X1
	VPEXTRD      $1, X1, DX
	VMOVQ        X0, CX
	MOVL         CX, AX
	SHRQ         $32, CX
	IMUL3Q       $100000000, AX, AX
	IMULQ        R13, DX
	ADDQ         CX, AX
	ADDQ         DX, AX
	JS           stop
	STORE(field)

stop:
	DONE(3)
