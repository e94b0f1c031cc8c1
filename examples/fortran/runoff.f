C     A daily rainfall-runoff model, with a particle filter added.
C
C     The lines marked in column 73 are the whole change: without them
C     this is the original program. Each particle takes a turn in the
C     COMMON block, with its own error in the gauged rain, and gauged
C     flows choose among the particles.
C
C     Reads the last day to run from standard input, and the weather
C     from weather.dat. Prints each day's flow, as forecast before that
C     day's gauging. Carries on from restart.bin if there is one.
      PROGRAM RUNOFF
      USE EMUQ, ONLY: EMUQ_FILTER, EMUQ_RNG                             !EMUQ
      IMPLICIT DOUBLE PRECISION (A-H, O-Z)
      COMMON /STATE/ STORE(3)
      COMMON /FLUX/ RAIN, PET, FLOW
      LOGICAL RESUME
      PARAMETER (NP = 500, SDRAIN = 0.5D0, SDFLOW = 0.1D0)              !EMUQ
      DIMENSION STORES(3, NP), FLOWS(NP), Z(NP)                         !EMUQ
      TYPE(EMUQ_FILTER) PF                                              !EMUQ
      TYPE(EMUQ_RNG) RNG                                                !EMUQ
C
      READ (*, *) LAST
      NDONE = 0
      CALL PF%INIT(PARTICLES=NP, SEED=1)                                !EMUQ
      STORES = SPREAD(STORE, 2, NP)                                     !EMUQ
      INQUIRE (FILE='restart.bin', EXIST=RESUME)
      OPEN (10, FILE='restart.bin', FORM='UNFORMATTED')
      IF (RESUME) THEN
         READ (10) NDONE, STORE
         READ (10) STORES                                               !EMUQ
         CALL PF%READ(10)                                               !EMUQ
      END IF
      OPEN (11, FILE='weather.dat', STATUS='OLD')
C
      DO 20 IDAY = 1, LAST
         READ (11, *) GAUGE, PET, QOBS
         IF (IDAY .LE. NDONE) GO TO 20
         RAIN = GAUGE
         RNG = EMUQ_RNG(SEED=1, STREAM=IDAY)                            !EMUQ
         CALL RNG%NORMAL(Z)                                             !EMUQ
         DO I = 1, NP                                                   !EMUQ
            STORE = STORES(:, I)                                        !EMUQ
            RAIN = GAUGE*EXP(SDRAIN*Z(I) - SDRAIN**2/2)                 !EMUQ
         CALL STEP
            STORES(:, I) = STORE                                        !EMUQ
            FLOWS(I) = FLOW                                             !EMUQ
         END DO                                                         !EMUQ
         CALL PF%MOMENTS(FLOW, X=FLOWS)                                 !EMUQ
         IF (QOBS .GT. 0) CALL PF%UPDATE(-(LOG(QOBS/FLOWS)/SDFLOW)**2/2)!EMUQ
         IF (QOBS .LE. 0) CALL PF%SKIP()                                !EMUQ
         CALL PF%RESAMPLE(STORES)                                       !EMUQ
         WRITE (*, '(I6, 1P, E25.16)') IDAY, FLOW
   20 CONTINUE
C
      REWIND 10
      WRITE (10) MAX(LAST, NDONE), STORE
      WRITE (10) STORES                                                 !EMUQ
      CALL PF%WRITE(10)                                                 !EMUQ
      CLOSE (10)
      END
