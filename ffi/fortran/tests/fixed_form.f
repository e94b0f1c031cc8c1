C     Emulates X1 - 2 X2 from FORTRAN 77, and analyses the emulator.
      PROGRAM FIXED
      IMPLICIT NONE
      INCLUDE 'emuqf.inc'
      INTEGER N, L
      PARAMETER (N = 24, L = 60000)
      DOUBLE PRECISION EM(L), ST(L), X(2,N), Y(N), PAR(4,2), P(2)
      DOUBLE PRECISION A(5,4), R(9), S(2,5), LOO(N,5), MORE(2,3)
      INTEGER FAM(2), K(3), LABEL(N), NEED, I, IERR
      CHARACTER(200) TEXT
      SAVE EM, ST
      DATA FAM /2*EMUQ_DIST_UNIFORM/, P /0.25D0, 0.5D0/
      DATA PAR /0D0, 1D0, 2*0D0, 0D0, 1D0, 2*0D0/

      CALL EMUQF_LATIN_HYPERCUBE(1, 2, N, X, IERR)
      DO I = 1, N
         Y(I) = X(1,I) - 2*X(2,I)
      END DO
      CALL EMUQF_EMULATOR_SIZE(EMUQ_KERNEL_AUTOMATIC,
     &   EMUQ_TREND_AUTOMATIC, EMUQ_ESTIMATE, EMUQ_ESTIMATE, 0, 0,
     &   EMUQ_TRANSFORMS_AUTOMATIC, EMUQ_METHOD_AUTOMATIC, 0, 2, N,
     &   NEED, IERR)
      CALL EMUQF_EMULATOR_FIT(EM, NEED, EMUQ_KERNEL_AUTOMATIC,
     &   EMUQ_TREND_AUTOMATIC, EMUQ_ESTIMATE, EMUQ_ESTIMATE, 0, 0,
     &   EMUQ_TRANSFORMS_AUTOMATIC, EMUQ_METHOD_AUTOMATIC, 0, 2, N,
     &   X, Y, .FALSE., P, IERR)
      CALL EMUQF_EMULATOR_PREDICT(EM, L, EMUQ_OF_FUNCTION, 2, 1, 1, P,
     &   R(1), R(2), IERR)
      CALL NEAR(R(1), -0.75D0, 1D-3, 'a prediction')

      CALL EMUQF_VALIDATION_LEAVE_ONE_OUT(EM, L, 0.95D0, 0.05D0, 1, 1,
     &   N, LOO(1,1), LOO(1,2), LOO(1,3), LOO(1,4), LOO(1,5), K(1),
     &   R(1), R(2), R(3), R(4), R(5), R(6), K(2), R(7), R(8), R(9),
     &   A(1,1), K(3), IERR)
      CALL NEAR(DBLE(K(1)), DBLE(N), 0D0, 'the runs left out')
      CALL NEAR(R(2), 1D0, 1D-3, 'the share explained')

      CALL EMUQF_UNCERTAINTY(EM, L, 128, 400, 0.95D0, 0,
     &   EMUQ_OF_FUNCTION, 2, FAM, PAR, 1, 1, 0.5D0, 1, 0D0,
     &   A(1,1), A(2,1), A(3,1), A(4,1), A(5,1),
     &   A(1,2), A(2,2), A(3,2), A(4,2), A(5,2),
     &   A(1,3), A(2,3), A(3,3), A(4,3), A(5,3),
     &   A(1,4), A(2,4), A(3,4), A(4,4), A(5,4), IERR)
      CALL NEAR(A(1,1), -0.5D0, 5*(A(4,1) + A(5,1)), 'the mean')
      CALL NEAR(A(1,2), 5D0/12, 5*(A(4,2) + A(5,2)), 'the variance')
      CALL NEAR(A(1,3), -0.5D0, 5*(A(4,3) + A(5,3)), 'the median')
      CALL NEAR(A(1,4), 0.75D0, 5*(A(4,4) + A(5,4)), 'the CDF')

      CALL EMUQF_SENSITIVITY_INIT(ST, L, 1024, 21, 100, 0.95D0, 20, 128,
     &   1024, 0, EMUQ_METHOD_SOBOL, EMUQ_SAMPLING_SOBOL, 2, FAM, PAR,
     &   1, 0, K, IERR)
      CALL EMUQF_SENSITIVITY_EMULATE(ST, L, NEED, EM, IERR)
      CALL EMUQF_SENSITIVITY_RESULTS(ST, L, EMUQ_STATISTIC_TOTAL, 2, 1,
     &   S(1,1), S(1,2), S(1,3), S(1,4), S(1,5), IERR)
      CALL NEAR(S(1,1), 0.2D0, 4*(S(1,4) + S(1,5)), 'the first index')
      CALL NEAR(S(2,1), 0.8D0, 4*(S(2,4) + S(2,5)), 'the second index')

      DO I = 1, N
         X(1,I) = X(1,I)/2
      END DO
      CALL EMUQF_DESIGN_EXTEND(0, 2, FAM, PAR, N, X, 3, MORE, IERR)
      CALL NEAR(MORE(1,3), 0.75D0, 0.25D0, 'a run in the gap')

      CALL EMUQF_INDEPENDENT_JOIN(ST, L, NEED, EM, ' ', 'flux', IERR)
      CALL EMUQF_EMULATOR_OUTPUT_NAMES(ST, L, TEXT, IERR)
      CALL NEAR(DBLE(INDEX(TEXT, 'flux ')), 1D0, 0D0, 'the name')

C     A switch at X2 = 0.5. Each fit starts from an empty block.
      DO I = 1, N
         LABEL(I) = 1
         IF (X(2,I) .GT. 0.5D0) LABEL(I) = 2
         Y(I) = 10*LABEL(I)
      END DO
      P(2) = 0.9D0
      ST(1) = 0
      CALL EMUQF_CLASSIFIER_FIT(ST, L, EMUQ_ESTIMATE, 2, N, X, LABEL,
     &   .FALSE., P, IERR)
      CALL EMUQF_REGIMES_PROBABILITIES(ST, L, 2, 2, 1, P, R, IERR)
      CALL NEAR(R(2), 1D0, 0.2D0, 'the class')
      ST(1) = 0
      CALL EMUQF_REGIMES_FIT(ST, L, 6, EMUQ_KERNEL_AUTOMATIC,
     &   EMUQ_TREND_AUTOMATIC, EMUQ_ESTIMATE, EMUQ_ESTIMATE, 0, 0,
     &   EMUQ_TRANSFORMS_AUTOMATIC, 2, N, X, Y, .TRUE., LABEL, IERR)
      CALL EMUQF_EMULATOR_QUANTILE(ST, L, EMUQ_OF_FUNCTION, 0.5D0, 2, 1,
     &   1, P, R, IERR)
      CALL NEAR(R(1), 20D0, 1D-6, 'the median in a regime')

      CALL EMUQF_RNG_INIT(1, 0, R, IERR)
      CALL EMUQF_RNG_NORMALS(R, N, Y, IERR)
      DO I = 1, N
         Y(I) = 5*X(2,I) + 0.1D0*Y(I)
      END DO
      ST(1) = 0
      CALL EMUQF_STOCHASTIC_FIT(ST, L, EMUQ_KERNEL_AUTOMATIC, 2, N, X,
     &   Y, IERR)
      CALL EMUQF_EMULATOR_PREDICT(ST, L, EMUQ_OF_FUNCTION, 2, 1, 1, P,
     &   R(1), R(2), IERR)
      CALL NEAR(R(1), 4.5D0, MIN(4*SQRT(R(2)), 0.4D0), 'a noisy mean')
      END

      SUBROUTINE NEAR(FOUND, KNOWN, TOL, WHAT)
      IMPLICIT NONE
      DOUBLE PRECISION FOUND, KNOWN, TOL
      CHARACTER(*) WHAT
      IF (ABS(FOUND - KNOWN) .LE. TOL) RETURN
      PRINT *, 'failed: ', WHAT, FOUND, KNOWN
      STOP 1
      END
