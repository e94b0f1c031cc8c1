function em = load_emulator(file, varargin)
    % LOAD_EMULATOR  Read an emulator that any emuq language saved.
    %   EM = emuq.load_emulator(FILE) checks the whole file first. The option 'inputs' names the
    %   inputs, because the file does not.
    %
    %   See also emuq.save_emulator.
    chosen = emuq.internal.options(struct('inputs', []), varargin);
    [stream, reason] = fopen(emuq.internal.text('file', file), 'r');
    if stream < 0
        error('emuq:file', 'file %s cannot be read: %s', file, reason);
    end
    bytes = uint8(fread(stream, Inf, '*uint8'));
    fclose(stream);
    info = emuq_gateway('load_size', [], bytes);
    if info.kind ~= emuq.internal.code('kind', 'gp') || info.precision ~= 64
        error('emuq:file', 'file %s holds no double-precision emulator', file);
    end
    em = emuq.internal.emulator(bytes, chosen.inputs, zeros(1, 0));
end
