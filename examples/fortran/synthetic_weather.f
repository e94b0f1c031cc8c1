C     Prints two years of SYNTHETIC data for runoff.f. No real catchment
C     is described. The columns are gauged rain, potential evaporation,
C     gauged flow (-1 while the gauge is out), and the true flow, which
C     serves only for scoring. The truth comes from the same model, fed
C     the true rain, which the rain gauge misses by about a half.
      PROGRAM SYNTH
      IMPLICIT DOUBLE PRECISION (A-H, O-Z)
      COMMON /FLUX/ RAIN, PET, FLOW
      DIMENSION RNG(3), U(2), Z(2)
      CALL EMUQF_RNG_INIT(2024, 0, RNG, IERR)
      DO 10 IDAY = 1, 730
         CALL EMUQF_RNG_UNIFORMS(RNG, 2, U, IERR)
         CALL EMUQF_RNG_NORMALS(RNG, 2, Z, IERR)
         GAUGE = 0
         IF (U(1) .LT. 0.4D0) GAUGE = -8*LOG(U(2))
         RAIN = GAUGE*EXP(0.5D0*Z(1) - 0.125D0)
         PET = 2 - 1.5D0*COS(IDAY/58.1D0)
         CALL STEP
         QOBS = FLOW*EXP(0.1D0*Z(2))
         IF (MOD(IDAY, 100) .GE. 93) QOBS = -1
         WRITE (*, '(4F12.5)') GAUGE, PET, QOBS, FLOW
   10 CONTINUE
      END
