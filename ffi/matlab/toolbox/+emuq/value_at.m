function q = value_at(x, varargin)
    % VALUE_AT  A simulator's value at points, as a quantity.
    %   Q = emuq.value_at(X) has a row for each point. Quantities add, subtract and scale, row by
    %   row. They go in emuq.known and emuq.bounded, and take the place of points in predict, draws
    %   and emuq.predict_joint.
    %
    %   If the emulator has its own mean or basis, the options 'mean' and 'basis' give the same
    %   quantity of those, as numbers or a function of the points. A value needs them only after the
    %   emulator was loaded from a file; a slope or an integral always does.
    %
    %   See also emuq.slope_at, emuq.integral_over, emuq.sum_of, emuq.emulate_informed.
    q = emuq.internal.quantity.plain('value', struct('x', {x}), varargin);
end
