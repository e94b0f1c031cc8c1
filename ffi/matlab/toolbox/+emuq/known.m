function s = known(quantity, varargin)
    % KNOWN  State a quantity's value.
    %   S = emuq.known(QUANTITY, VALUE) takes one value, or one for each row. It is exact, unless
    %   the option 'sd' gives its error.
    %
    %   See also emuq.bounded, emuq.value_at, emuq.emulate_informed.
    chosen = emuq.internal.options(struct('value', [], 'sd', 0), varargin);
    s = emuq.internal.quantity.statement(quantity, chosen);
    if ~all(isfinite(chosen.value)) || ~all(isfinite(chosen.sd) & chosen.sd >= 0)
        error('emuq:value', 'value must be finite, and sd finite and at least 0');
    end
end
