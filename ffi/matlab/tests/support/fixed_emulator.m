function em = fixed_emulator(x, y, variance, lengthscale, nugget)
    % FIXED_EMULATOR  A squared-exponential emulator with no trend, and nothing to estimate.
    em = emuq.emulate(x, y, 'kernel', 'se', 'trend', 'zero', 'variance', variance, ...
                      'lengthscale', lengthscale, 'nugget', nugget);
end
