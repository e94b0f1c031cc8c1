function [em, x, y] = small_emulator(slope)
    % SMALL_EMULATOR  An emulator in the inputs a and b, of a function that SLOPE (1) varies.
    if nargin == 0
        slope = 1;
    end
    x = emuq.sobol_points(2, 16, 'seed', 3);
    y = sin(4 * x(:, 1)) + slope * x(:, 2);
    em = emuq.emulate(x, y, 'variance', 2, 'lengthscale', [0.6 1.5], 'nugget', 1e-3, ...
                      'inputs', {'a', 'b'});
end
