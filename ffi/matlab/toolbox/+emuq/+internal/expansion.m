function e = expansion(bytes)
    % EXPANSION  The fields that describe an expansion, or that of an emulator of a field.
    info = emuq_gateway('expansion_describe', bytes);
    [m, basis, variances, remainder] = emuq_gateway('expansion_read', bytes, info.values, ...
                                                    info.modes);
    e = struct('mean', m', 'basis', basis, 'variances', variances, 'remainder', remainder', ...
               'modes', info.modes, 'share', info.share, 'total_variance', info.total_variance);
end
